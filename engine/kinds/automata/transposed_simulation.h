#pragma once

#include "kinds/automata/automaton.h"

namespace tessera {

/// Whether a grid is so narrow and tall that its rows would be mostly margin.
bool isBetterTransposed(const Grid& grid);

/// Holds the model's grid with x and y exchanged, and steps that by the rule's own transposition.
std::unique_ptr<GridSimulation> makeTransposedSimulation(const Automaton& model,
                                                         const Execution& execution);

} // namespace tessera
