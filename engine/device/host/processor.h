#pragma once

#include "device/execution.h"

#include <string>

namespace tessera {

std::string processorName();
/// The cores that this process is bound to and has the quota for, or what OMP_NUM_THREADS asks for.
int coreCount();
/// The number of cores that this process is bound to.
int usableCoreCount();
/// Lowers `coreCount` to a fair share, unless OMP_NUM_THREADS is set or the process is bound.
void shareCoresAmong(int processes);
/// Whether other threads want at least half of the machine's cores just now.
bool isMachineBusy();
/// The size of the largest cache that a core has to itself.
Index coreCacheBytes();

bool isSupported(InstructionSet instructionSet);
InstructionSet widestInstructionSet();

/// Fills in the defaults of one device. Throws UnavailableError for an instruction set this
/// processor lacks.
Execution resolved(Execution execution);

} // namespace tessera
