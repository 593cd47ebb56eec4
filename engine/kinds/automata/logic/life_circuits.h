#pragma once

#include "kinds/automata/logic/rule_circuit.h"

namespace tessera {

/// The best known for Conway's Life, from searches that are too slow to repeat for every rule.
RuleCircuit lifeCircuit(GateSet gateSet);

} // namespace tessera
