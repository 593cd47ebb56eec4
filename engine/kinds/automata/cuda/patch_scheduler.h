#pragma once

#include "kinds/automata/cuda/device_kernel.h"
#include "kinds/automata/kernels/cuda_wake.h"
#include "kinds/automata/pass_history.h"

namespace tessera {

/// Keeps the queue of patches on the device, leaving out those that are empty or have settled.
class PatchScheduler {
public:
    /// So many passes may be queued between calls of `finish`.
    static constexpr Index kMostPasses = 256;

    PatchScheduler(const Rule& rule, const Grid& grid, const PatchLattice& lattice);

    Index bytes() const;
    const PassHistory& history() const { return history_; }
    /// The share of the patches that were awake in the last finished pass.
    double awakeShare() const { return awakeShare_; }
    /// Something else has written to either buffer.
    void disturb() { history_.forget(); }

    /// Queues the work that lists the pass's patches. The pass itself must be queued next.
    cuda_pass::PatchQueue prepare(const Stream& stream, const DevicePass& pass);
    /// Lists every patch, for a pass that looks for no changes.
    cuda_pass::PatchQueue everything(const Stream& stream);
    /// Waits for the stream, and returns the share of the patches that those passes stepped.
    double finish(const Stream& stream);
    /// The patches of the last finished pass.
    std::vector<Index> lastQueue(const Stream& stream) const;

private:
    Waking wakingFor(Index depth, Index slot);
    void queueWaking(const Stream& stream, GpuKernel kernel, const Waking& waking) const;

    Grid grid_;
    PatchLattice lattice_;
    Index radius_;
    bool emptyStaysEmpty_;

    DeviceModule module_;
    GpuKernel markOccupied_ = module_.kernel("markOccupied");
    GpuKernel wakeAll_ = module_.kernel("wakeAll");
    GpuKernel wakeNearChanges_ = module_.kernel("wakeNearChanges");
    DeviceBuffer changed_;
    DeviceBuffer queuedFor_;
    DeviceBuffer queue_;
    /// The queue's length, for each unfinished pass.
    DeviceBuffer counts_;

    PassHistory history_;
    unsigned long long passNumber_ = 0;
    bool listsEverything_ = false;
    Index unfinished_ = 0;
    double awakeShare_ = 1;
};

} // namespace tessera
