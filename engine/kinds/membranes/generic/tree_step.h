#pragma once

// A step on a plain list of membranes: the definition of a step, and the way that systems with more
// than two levels run.

#include "device/execution.h"
#include "kinds/membranes/system.h"

namespace tessera::membrane {

/// No rule fired if the system has halted. Throws CountOverflow, and InputError if memory is short.
std::pair<Configuration, Firings> stepTree(const System& system, const Configuration& now,
                                           const Execution& execution);

} // namespace tessera::membrane
