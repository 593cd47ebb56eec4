#pragma once

#include "kinds/automata/logic/circuit.h"
#include "kinds/automata/rules/rule.h"

namespace tessera {

/// A rule as bit-sliced logic.
struct RuleProgram {
    /// The text of "rule.h", the only generated part of a kernel. The kernel has defined `Word`,
    /// `TESSERA_INLINE` and, for three inputs, `gate<table>(a, b, c)`. The header defines:
    ///
    ///     constexpr int kStatePlanes, kSignals, kPhases;
    ///     constexpr bool kSameUpsideDown;  // whether `above` and `below` may change places
    ///     struct Cell { Word planes[kStatePlanes]; };
    ///     struct Signals { Word words[kSignals]; };  // all that neighbours need to know of a cell
    ///     Signals expose(const Cell&);  // with two states, the cell's one plane
    ///     template <int kPhase> struct Logic {  // for the generations that are kPhase mod kPhases
    ///         struct Row;
    ///         static Row summarise(const Cell& own, const Signals& west, const Signals& centre,
    ///                              const Signals& east);
    ///         static Cell nextState(const Row& above, const Row& middle, const Row& below);
    ///     };
    std::string header;
    int planes = 1;
    int phases = 1;
    /// For each cell update, in the costlier phase.
    int gates = 0;
    /// The words of `above` and `middle` that must be kept in registers from one row to the next.
    double keptWords = 0;
};

/// A minimised circuit, checked against the rule. Nothing for a RangeRule, or a TreeRule that has
/// no small one.
std::optional<RuleProgram> programFor(const Rule& rule, GateSet gateSet);

} // namespace tessera
