#pragma once

#include "kinds/automata/rules/files/rule_lines.h"
#include "kinds/automata/rules/tree_rule.h"

namespace tessera {

/// Reads the rest of a @TREE section. Throws InputError.
TreeRule readRuleTree(RuleLines lines);

} // namespace tessera
