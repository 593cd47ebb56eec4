#pragma once

#include "kinds/automata/logic/rule_cases.h"
#include "kinds/automata/logic/truth_table.h"

namespace tessera {

/// A rule in two parts, because each row of three cells serves three neighbourhoods.
struct RuleCircuit {
    static constexpr Signal kWest = 0;
    static constexpr Signal kCentre = 1;
    static constexpr Signal kEast = 2;

    /// Reads those three, for each of the cells' signals in turn.
    Circuit row;
    /// Reads every signal of `row` for the row above, then the cell's own row, then the one below,
    /// and then the planes of the cell's state. Its outputs are the planes of the next.
    Circuit cell;

    /// A signal of `row` as an input of `cell`. Rows count from 0, for the one above.
    Signal inRow(std::size_t number, Signal signal) const {
        return number * row.signalCount() + signal;
    }
    Signal ownPlane(std::size_t plane) const { return inRow(3, plane); }

    /// For each cell update.
    std::size_t gateCount() const;
    /// For each case, the values of some of the cell's signals, and the state that the rule gives.
    std::vector<TruthRow> tabulate(const RuleCases& rule, const SignalList& taps) const;
    /// Tries every case.
    bool computes(const RuleCases& rule) const;
};

/// A small circuit, checked on every case. The search is bounded by a count rather than a clock, so
/// the answer is always the same. Nothing if it finds none.
std::optional<RuleCircuit> circuitFor(const RuleCases& rule, GateSet gateSet);

/// From the planes of a state to its signals.
Circuit signalCircuitFor(const RuleCases& rule, GateSet gateSet);

/// The best known for Conway's Life, from searches that are too slow to repeat for every rule.
RuleCircuit lifeCircuit(GateSet gateSet);

} // namespace tessera
