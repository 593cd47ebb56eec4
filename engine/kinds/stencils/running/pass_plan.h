#pragma once

#include "kinds/stencils/compiler/program.h"

namespace tessera::stencil {

/// A way to make several blocks and steps in one pass through memory. None changes the result.
struct PassPlan {
    /// Zero makes one block at a time.
    int steps = 0;
    /// With its halo. On a GPU only the first two count, and a 2-D tile has one row.
    Triple tile{};
    /// On a GPU: the columns and rows that a thread holds, and the slices that it loads early.
    int patchColumns = 1;
    int patchRows = 1;
    int lookahead = 1;

    bool operator==(const PassPlan&) const = default;
    int threadsAcross() const { return static_cast<int>(tile[0] / patchColumns); }
    int threads() const { return static_cast<int>(threadsAcross() * tile[1] / patchRows); }
};

std::string describe(const PassPlan& plan);

/// Those worth trying, with the best guess first. One of them makes a block at a time. The steps of
/// the rest divide `round`, or those between frequent checks of the model's `stop`.
std::vector<PassPlan> plansFor(const Program& program, Backend backend, Index round = 24);
/// All that suit a kind of device, likewise in order.
std::vector<PassPlan> cpuPlansFor(const Program& program);
std::vector<PassPlan> gpuPlansFor(const Program& program);

/// Those that a step reads or writes.
std::set<Index> componentsOfSteps(const Program& program);

} // namespace tessera::stencil
