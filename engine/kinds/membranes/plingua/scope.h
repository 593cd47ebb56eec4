#pragma once

#include "kinds/membranes/plingua/syntax.h"

namespace tessera::membrane {

/// The variables of one call of a module. Later ones hide earlier ones.
struct Scope {
    std::vector<std::pair<std::string_view, Index>> variables;

    /// Throws SourceError.
    Index valueOf(const syntax::Expression& expression) const;
    void set(std::string_view name, Index value);
};

} // namespace tessera::membrane
