#pragma once

#include "kinds/automata/rules/files/rule_lines.h"
#include "kinds/automata/rules/tree_rule.h"

namespace tessera {

/// Reads the rest of a @TABLE section. Throws InputError.
TreeRule readRuleTable(const RuleLines& lines);

} // namespace tessera
