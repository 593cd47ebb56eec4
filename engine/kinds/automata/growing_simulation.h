#pragma once

#include "kinds/automata/automaton.h"

namespace tessera {

/// Makes a simulation of exactly a grid's extent.
using GridHolder = std::function<std::unique_ptr<GridSimulation>(const Automaton&, const Grid&)>;

/// A simulation of the model's grid. If that has an endless axis, it runs on a fixed one, which is
/// replaced before any effect could reach an end. So the result is the endless grid's.
std::unique_ptr<GridSimulation> simulationOf(const Automaton& model, const GridHolder& hold);

} // namespace tessera
