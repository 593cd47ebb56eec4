#pragma once

#include "kinds/membranes/plingua/syntax.h"

namespace tessera::membrane {

/// Gives the text of a file that `@include` names. Throws InputError.
using IncludeLoader = std::function<SourceText(const std::string& name)>;

// Both throw SourceError.
syntax::Program parsePLingua(SourceText text, const IncludeLoader& load);
/// Runs `main`.
System expand(const syntax::Program& program);

/// From the start of a file that may be in any language.
bool looksLikePLingua(std::string_view start);

} // namespace tessera::membrane
