#pragma once

#include "kinds/stencils/compiler/program.h"

namespace tessera::stencil {

/// A way to fuse several stages and steps into one pass through memory. No plan changes the result.
struct PassPlan {
    /// The depth of the pass. Zero means no fusing: the stages run one at a time.
    int steps = 0;
    /// A tile's size, halo included. On a GPU only x and y count, and a 2-D tile has one row. A
    /// Wavefront's has no halo, and no depth.
    Triple tile{};
    /// On a GPU: the columns and rows that a thread holds, and the slices that it loads early.
    int patchColumns = 1;
    int patchRows = 1;
    int lookahead = 1;

    bool operator==(const PassPlan&) const = default;
    /// Of a CPU's plan.
    bool isWavefront() const { return steps > 0 && tile[2] == 0; }
    int threadsAcross() const { return static_cast<int>(tile[0] / patchColumns); }
    int threads() const { return static_cast<int>(threadsAcross() * tile[1] / patchRows); }
};

std::string describe(const PassPlan& plan);

/// A pass walks along its last axis, so in 2-D that is y, and a slice has one row.
template <class Item>
std::array<Item, kAxes> inPassAxes(const Program& program, std::array<Item, kAxes> items) {
    if (program.dimensions == 2) {
        std::swap(items[1], items[2]);
    }
    return items;
}

/// What a GPU has room for. These are an H100's.
struct GpuLimits {
    Index multiprocessors = 132;
    Index sharedBytes = 227 << 10;
};

/// The plans worth trying, best guess first. One runs a stage at a time. The depths of the rest
/// divide `round`, or the steps between frequent checks of the model's `stop`.
std::vector<PassPlan> plansFor(const Program& program, Backend backend, Index round = 24);
/// All the plans that suit a kind of device, best guess first. The GPU's are for an optimised
/// program.
std::vector<PassPlan> cpuPlansFor(const Program& program);
std::vector<PassPlan> gpuPlansFor(const Program& program, const GpuLimits& limits = {});

/// Whether all that a step writes has the grid's shape, and nothing that it reads is staggered.
bool stepsKeepToGrid(const Program& program);
/// The components that a step reads or writes.
std::set<Index> componentsOfSteps(const Program& program);

} // namespace tessera::stencil
