#pragma once

#include "kinds/automata/cells/grid_simulation.h"
#include "kinds/automata/kernel_choice.h"

namespace tessera {

/// The `cuda` backend. Only call this if `gpu().available()`.
std::unique_ptr<GridSimulation> makeCudaSimulation(KernelChoice& kernels, const Grid& grid,
                                                   const Execution& execution);

} // namespace tessera
