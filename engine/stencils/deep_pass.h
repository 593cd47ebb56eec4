#pragma once

#include "stencils/program.h"

namespace tessera::stencil {

/// Several steps at once on a GPU. See kernels/cuda_pass.h.
struct DeepPass {
    int steps;
    /// Those that the step reads or writes.
    std::vector<Index> components;
};

/// Nothing unless a step is one small block, on a few real fields of a 2-D torus or plane, that
/// reads only the eight nearest cells.
std::optional<DeepPass> deepPassOf(const Program& program);

} // namespace tessera::stencil
