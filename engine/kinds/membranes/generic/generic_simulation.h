#pragma once

#include "kinds/membranes/membrane_simulation.h"

namespace tessera::membrane {

/// For any system. Throws UnavailableError if it is too deep for `cuda`.
std::unique_ptr<MembraneSimulation> makeGenericSimulation(const MembraneModel& model,
                                                          const Execution& execution);

} // namespace tessera::membrane
