#pragma once

#include "kinds/automata/hash/stream_evolver.h"

namespace tessera {

/// Hands long jumps to a StreamEvolver for as long as a pattern has streams that pass each other.
/// It suits an open grid, under a rule that has 16x16 leaves and is the same in every generation.
class StreamSwitch {
public:
    StreamSwitch(Quadtree& tree, Evolver& evolver, Index memory)
        : tree_(tree), evolver_(evolver), memory_(memory) {}

    /// Makes a power of two of the steps, and returns that, or 0 if interrupted. Returns nothing if
    /// the Evolver should make them instead.
    std::optional<BigCount> advance(const BigCount& steps, const Interrupt& interrupt);
    Index jumps() const { return jumps_; }
    Index bytes() const { return streams_ ? streams_->bytes() : 0; }

private:
    void lookForStreams();
    void stop();

    Quadtree& tree_;
    Evolver& evolver_;
    Index memory_;
    /// Set while it is in use.
    std::optional<StreamEvolver> streams_;
    int mergedLevel_ = 0;
    /// Of the longest jump that is thought to fit in memory.
    int mostExponent_ = 0;
    /// The Evolver's count of computed results at which to look for streams again.
    Index lookAt_ = 100'000;
    Index jumps_ = 0;
};

} // namespace tessera
