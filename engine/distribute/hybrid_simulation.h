#pragma once

#include "kinds/automata/cells/grid_simulation.h"

namespace tessera {

/// Those that the execution names, or else every GPU and then `openmp`.
std::vector<Backend> hybridDevices(const Execution& execution);

/// The `hybrid` backend: each device steps a slab, on a thread of this process.
std::unique_ptr<Simulation> makeHybridSimulation(const Model& model, Execution execution);

} // namespace tessera
