#pragma once

#include "distribute/partition.h"
#include "distribute/split_tuner.h"
#include "distribute/teams/leader.h"

namespace tessera {

/// Who shares a grid, and how.
struct Sharing {
    std::shared_ptr<Leader> leader;
    /// How each rank runs its block.
    std::vector<Execution> ranks;
    Cutting firstCutting;
    /// Moves the cuts during a run, or is null. It carries over when an open grid grows.
    std::shared_ptr<SplitTuner> tuner;

    Cutting cutting() const { return tuner ? Cutting{.shares = tuner->shares()} : firstCutting; }
    bool isTuning() const { return tuner && !tuner->settled(); }
    /// Tells the tuner what some steps cost, and calls `recut` if the cuts should move.
    void tune(double seconds, std::span<const BlockCosts> costs,
              const std::function<void(const Cutting&)>& recut);
};

/// The devices of `hybrid`: those that the execution names, or else every GPU and then `openmp`.
std::vector<Backend> hybridDevices(const Execution& execution);
/// For `hybrid`: each device steps a slab, on a thread of this process. Its devices must be listed.
Sharing sharingAmongDevices(const Execution& hybrid, const std::shared_ptr<const Model>& model);
/// Shares a grid among the ranks of an MPI job.
Sharing sharingAmongRanks(const Execution& mpi, const std::shared_ptr<Leader>& leader,
                          const Cutting& cutting = {});

} // namespace tessera
