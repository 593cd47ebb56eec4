#pragma once

#include "kinds/automata/cpu/host_kernel.h"
#include "kinds/automata/cpu/steppers/awake_patches.h"
#include "kinds/automata/pass_history.h"

namespace tessera {

/// Steps a grid patch by patch, leaving out those that are empty or have settled.
class PatchStepper {
public:
    PatchStepper(std::shared_ptr<const HostKernel> kernel, const Rule& rule, const Grid& grid,
                 const Execution& execution);

    Index maxDepth() const { return shape_.maxDepth; }
    Index bytes() const { return scratch_.size(); }
    const PassHistory& history() const { return history_; }
    /// The share of patches that are awake, for a pass where PassHistory::changesTell holds.
    double awakeShare() const { return awake_.share(); }

    /// The bounds of each patch's live cells. Nothing if most patches would have to be searched.
    std::optional<std::vector<Region>> occupied(const HostPlanes& words) const;

    /// Something else has written here, to either buffer.
    void disturb(const Region& region);
    /// The share of the cells computed in the last pass, which may step only some rows of a patch.
    double computedShare() const {
        return std::min(1.0, computedCells_ / grid_.extent.size().area());
    }
    /// Returns the share of the patches that it stepped. Nothing if interrupted.
    std::optional<double> step(const HostPass& pass, const Interrupt& interrupt);
    void visitWork(const WorkVisitor& visit) const;

private:
    void wakeOccupied(const HostPass& pass);
    void wakeJoins(Index reach);
    /// Steps `patches_`, and wakes those near the changes for the next pass.
    void stepListed(const HostPass& pass);

    std::shared_ptr<const HostKernel> kernel_;
    HostKernel::Shape shape_;
    Grid grid_;
    Execution execution_;
    Index radius_;
    bool emptyStaysEmpty_;
    PatchLattice lattice_;
    HostBuffer scratch_;

    PassHistory history_;
    Index untraced_ = 0;
    double computedCells_ = 0;
    /// Whether the present pass's changes will wake patches.
    bool tracing_ = false;
    /// The patches that may have live cells. All others are empty in both buffers.
    PatchSet mayBeOccupied_;
    /// For the coming pass.
    AwakePatches awake_;
    AwakePatches stepping_;
    std::vector<Region> patches_;
    std::vector<Region> changes_;
    /// The thread that took each batch of the last pass.
    std::vector<int> threads_;
};

} // namespace tessera
