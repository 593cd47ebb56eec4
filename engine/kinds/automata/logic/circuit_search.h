#pragma once

#include "kinds/automata/logic/rule_circuit.h"

namespace tessera {

/// A small circuit, checked on every case. The search is bounded by a count rather than a clock, so
/// the answer is always the same. Nothing if it finds none.
std::optional<RuleCircuit> circuitFor(const RuleCases& rule, GateSet gateSet);

/// From the planes of a state to its signals.
Circuit signalCircuitFor(const RuleCases& rule, GateSet gateSet);

} // namespace tessera
