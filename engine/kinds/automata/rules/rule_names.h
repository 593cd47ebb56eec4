#pragma once

#include "kinds/automata/rules/files/rule_file.h"

namespace tessera {

/// What a common name stands for. Letter case, blanks and punctuation make no difference.
std::optional<std::string_view> ruleNamed(std::string_view name);

/// The one named rule that has no notation.
inline constexpr std::string_view kWireWorld = "WireWorld";
RuleFile wireWorldFile();

} // namespace tessera
