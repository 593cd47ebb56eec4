#pragma once

#include "kinds/automata/rules/block_rules.h"
#include "kinds/automata/rules/range_rule.h"
#include "kinds/automata/rules/tree_rule.h"
#include "model/model.h"

#include <variant>

namespace tessera {

/// The table of families: see family.h. Their notations are tried in this order.
using Dynamics = std::variant<HistoryRule, RangeRule, TwoStateRule, GenerationsRule, TreeRule>;

/// Which of a rule's states count as live cells.
enum class StateMeaning {
    /// State 1. Any higher ones are dying.
    Fading,
    /// The odd ones.
    History,
    /// Only its rule file knows.
    Own
};

/// Conway's Life by default.
struct Rule {
    /// In its canonical spelling, which Golly reads.
    std::string name = "B3/S23";
    Dynamics dynamics = TwoStateRule::life();
    /// One for each state.
    std::vector<StateStyle> states{{"Dead"}, {"Alive"}};
    /// The text of its rule file, if the name alone may not find that elsewhere.
    std::string definition;
    StateMeaning meaning = StateMeaning::Fading;

    int stateCount() const { return static_cast<int>(states.size()); }
    Index radius() const;
    bool isLife() const;
    /// Whether it is known to treat a pattern as it does its mirror image along x, or else y.
    bool isSameInMirror(bool alongX) const;
    /// What steps a pattern whose x and y are exchanged. It keeps the name.
    Rule transposed() const;
    /// Only a rule file can bring empty space to life.
    bool keepsEmptySpaceEmpty() const;
};

} // namespace tessera
