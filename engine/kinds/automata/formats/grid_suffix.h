#pragma once

#include "kinds/automata/cells/grid.h"
#include "kinds/automata/rules/rule_parser.h"

namespace tessera {

/// A rule as Golly spells it, such as "B3/S23:T640,480".
struct RuleOnGrid {
    std::shared_ptr<const Rule> rule;
    std::optional<Grid> grid;
};

/// These throw InputError, naming what is wrong.
RuleOnGrid parseRuleOnGrid(std::string_view text, const RuleSearch& search = {});
/// Reads only the suffix, if the text has one.
std::optional<Grid> gridInRule(std::string_view text);

/// ":T640,480", or nothing for an open grid.
std::string gridSuffix(const Grid& grid);

} // namespace tessera
