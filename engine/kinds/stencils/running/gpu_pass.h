#pragma once

// What kernels/cuda_pass.h must be told of a program. Its axes are used here: in 2-D, y comes last.

#include "kinds/stencils/running/pass_plan.h"

namespace tessera::stencil {

template <class Item>
std::array<Item, kAxes> inPassAxes(const Program& program, std::array<Item, kAxes> items) {
    if (program.dimensions == 2) {
        std::swap(items[1], items[2]);
    }
    return items;
}

/// How a stage uses the components. Each mask has a bit for every component.
struct PassStage {
    /// Those that it reads in each direction.
    std::uint64_t west = 0;
    std::uint64_t east = 0;
    std::uint64_t north = 0;
    std::uint64_t south = 0;
    /// Those that it writes, and whose NaN or infinity might be gone by the end of a pass.
    std::uint64_t mayHeal = 0;
    bool readsCorners = false;
};

std::vector<PassStage> passStagesOf(const Program& program);

struct PassGeometry {
    /// Of a tile, in whole patches.
    Size halo;
    Size own;
    Index tiles;
    int sharedBytes;
};

PassGeometry geometryOf(const Program& program, const PassPlan& plan);

} // namespace tessera::stencil
