#pragma once

#include "kinds/automata/automaton.h"

namespace tessera {

/// Makes the simulation of a band. Throws InputError if that would not fit.
using BandFactory = std::function<std::unique_ptr<GridSimulation>(const Grid&)>;

/// Keeps a grid in host memory, and steps it on a device that holds only a band of its rows. Each
/// band takes along the rows that can affect it, and makes many generations before it comes back.
std::unique_ptr<GridSimulation> makeStreamedSimulation(const Automaton& model, const Grid& grid,
                                                       const Execution& execution,
                                                       const BandFactory& makeBand);

/// On one device. A grid that is too large for a GPU is streamed through it.
std::unique_ptr<GridSimulation> residentOrStreamed(const Automaton& model, const Grid& grid,
                                                   const Execution& execution);

} // namespace tessera
