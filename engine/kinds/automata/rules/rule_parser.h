#pragma once

#include "kinds/automata/rules/files/rule_file.h"

#include <filesystem>
#include <span>

namespace tessera {

/// Where a rule file may be, besides the user's rule folder and an installed Golly's.
struct RuleSearch {
    /// The text of a rule file that came with the pattern. It is tried first.
    std::string attached;
    /// The pattern's own folder.
    std::optional<std::filesystem::path> folder;
    /// Whether the text may be the path of a rule file. Only for what the user typed: a pattern
    /// must not be able to have any file on the machine read.
    bool allowPath = false;
};

/// Any spelling or name of a rule, without a grid suffix. Throws InputError, naming what is wrong.
std::shared_ptr<const Rule> parseRule(std::string_view text, const RuleSearch& search = {});

struct NamedRule {
    std::string_view name;
    std::string_view rule;
};

std::span<const NamedRule> namedRules();

/// What a common name stands for. Letter case, blanks and punctuation make no difference.
std::optional<std::string_view> ruleNamed(std::string_view name);

/// The one named rule that has no notation.
inline constexpr std::string_view kWireWorld = "WireWorld";
RuleFile wireWorldFile();

} // namespace tessera
