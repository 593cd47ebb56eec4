#pragma once

#include "kinds/automata/rules/rule.h"

namespace tessera {

/// Every neighbourhood that a rule can tell from the others, and what it makes of each.
struct RuleCases : Reading {
    struct Case {
        /// The 3x3 block, in reading order.
        std::array<State, 9> cells;
        State next;
    };

    /// The neighbourhoods, in which the cells that do not matter are dead.
    std::vector<Case> cases;
    bool sameUpsideDown = false;

    int states() const { return static_cast<int>(kinds.size()); }
    std::size_t signalCount() const;
};

RuleCases casesOf(const BlockTable& table);
/// One for each phase. None for a RangeRule, or a TreeRule with too many cases.
std::vector<RuleCases> casesOf(const Rule& rule);

} // namespace tessera
