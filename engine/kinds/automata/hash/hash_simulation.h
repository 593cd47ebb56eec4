#pragma once

#include "kinds/automata/cells/grid_simulation.h"
#include "kinds/automata/kernel_choice.h"

namespace tessera {

/// Why HashLife cannot run a rule on a grid. Empty if it can.
std::string obstacleToHashing(const Rule& rule, const Grid& grid);

/// The `hash` algorithm, on `serial` or `openmp`.
std::unique_ptr<GridSimulation> makeHashSimulation(KernelChoice& kernels, const Grid& grid,
                                                   const Execution& execution);

} // namespace tessera
