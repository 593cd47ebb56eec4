#pragma once

#include "kinds/automata/rules/rule.h"

#include <filesystem>
#include <string_view>

namespace tessera {

/// The text of a Golly rule file.
struct RuleFile {
    /// What its section is if the text is an old bare .table or .tree file.
    enum class Bare { No, Table, Tree };

    std::string text;
    /// What messages call it.
    std::string source;
    Bare bare = Bare::No;

    /// Throws InputError.
    static RuleFile load(const std::filesystem::path& path);

    /// What follows @RULE. May be empty.
    std::string declaredName() const;
    /// The rule under this name, whose definition declares that name. Throws InputError.
    Rule read(const std::string& name) const;
    /// Gives the states the colours of the @COLORS section, and tells whether there is one.
    bool colour(std::vector<StateStyle>& states) const;
};

} // namespace tessera
