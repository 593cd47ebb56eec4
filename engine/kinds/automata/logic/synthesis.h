#pragma once

#include "kinds/automata/logic/gate_set.h"
#include "kinds/automata/logic/truth_table.h"

namespace tessera {

/// A first circuit for the table, made quickly. Nothing if it would pass `mostGates`.
std::optional<Circuit> draftCircuit(const TruthTable& table, GateSet gateSet,
                                    std::size_t mostGates);

/// A circuit that does the same for the table's inputs, in no more gates. The effort is roughly in
/// nanoseconds, but is counted rather than timed, so the answer is always the same.
Circuit shrinkCircuit(const Circuit& circuit, const TruthTable& table, GateSet gateSet,
                      std::int64_t effort);

} // namespace tessera
