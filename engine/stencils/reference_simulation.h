#pragma once

#include "stencils/stencil_simulation.h"

namespace tessera::stencil {

/// Walks the graph for each cell, with no margins and no compiler: the tests' oracle.
std::unique_ptr<StencilSimulation> makeReferenceSimulation(std::shared_ptr<const Program> program,
                                                           const Execution& execution);

} // namespace tessera::stencil
