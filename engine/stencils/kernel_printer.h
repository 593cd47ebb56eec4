#pragma once

#include "compute/kernel_source.h"
#include "core/execution.h"
#include "stencils/field_layout.h"

namespace tessera::stencil {

/// The entry points are fillMargins, and stage0, term0 and so on, and on a GPU perhaps deep. Only
/// numbers and the names of operations are printed: nothing from the user's text.
KernelSource cpuKernelsOf(const Program& program, InstructionSet instructionSet);
KernelSource cudaKernelsOf(const Program& program);

/// How many rows a GPU thread computes.
int threadRowsOf(const Program& program, const Stage& stage);

} // namespace tessera::stencil
