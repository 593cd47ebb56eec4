#pragma once

#include "base/region.h"

namespace tessera {

/// Cuts a grid into the CPU kernel's tiles, numbered in reading order. They start on byte
/// boundaries, so those at the sides may reach a few cells past the grid.
class TilePlan {
public:
    /// Chooses the height that finishes soonest on this many threads: tall tiles waste less on
    /// their halos, and short ones share out more evenly.
    TilePlan(const Region& extent, int threads);

    Index tileCount() const { return columns_ * ceilDiv(area_.height(), tileRows_); }
    Index batchCount() const;
    Region tile(Index index) const;

private:
    Region area_;
    Index columns_;
    Index tileRows_ = 1;
};

} // namespace tessera
