#pragma once

#include "kinds/stencils/running/field_layout.h"
#include "kinds/stencils/running/pass_plan.h"

namespace tessera::stencil {

/// The entry points are stage0, term0 and so on, and on a GPU fillMargins.
KernelSource cpuKernelsOf(const Program& program, InstructionSet instructionSet);
KernelSource cudaKernelsOf(const Program& program);
/// Only the steps' stages, for a Wavefront.
KernelSource cpuRowKernelsOf(const Program& program, InstructionSet instructionSet);
/// Its entry point is `pass`.
KernelSource cudaPassOf(const Program& program, const PassPlan& plan);

/// If not, its kernel wraps or mirrors the positions that it reads.
bool readsMarginsOnGpu(const Program& program, const Stage& stage);
/// How many rows a GPU thread computes.
int threadRowsOf(const Program& program, const Stage& stage);

} // namespace tessera::stencil
