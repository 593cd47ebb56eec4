#pragma once

#include "base/box.h"

#include <optional>
#include <vector>

namespace tessera {

/// How a grid is to be cut, with one block for each rank.
struct Cutting {
    /// How many blocks there are along each axis. All zero for slabs.
    Triple blocks{};
    /// For slabs: each rank's share of the grid, equal by default. A rank whose share is too thin
    /// gets no block.
    std::vector<double> shares;
};

/// A grid of up to three dimensions, cut into blocks. The ranks hold them with x counting fastest.
class Partition {
public:
    struct Rules {
        Box whole;
        /// Along which axes the ends are joined.
        std::array<bool, kAxes> wraps{};
        int slabAxis = 1;
        /// Even cuts along x fall on multiples of this.
        Index columnUnit = 1;
        /// Slabs by shares are multiples of `slabUnit` thick, and at least `thinnest`.
        Index slabUnit = 1;
        Index thinnest = 1;
    };
    /// A block beside another, or beside itself across a torus.
    struct Neighbour {
        int rank;
        /// The offset that moves the neighbour's cells to where the other block sees them.
        Triple offset;
    };

    Partition(const Rules& rules, const Cutting& cutting, int ranks);

    /// The ranks that have a block, in rising order.
    const std::vector<int>& holders() const { return holders_; }
    /// The number of blocks along each axis.
    Triple counts() const;
    /// The cells of a rank's block. Empty if the rank has none.
    Box block(int rank) const;
    /// The thickness of the thinnest block along an axis.
    Index leastThickness(int axis) const;
    /// Each part of the direction is -1, 0 or 1. There are neighbours only across cuts: an axis
    /// with none wraps, or ends, within each block.
    std::optional<Neighbour> neighbourOf(int rank, const Triple& direction) const;

private:
    void cutEvenly(int axis, Index blocks);
    void cutByShares(const std::vector<double>& shares);
    /// The position of a holder's block, counted in blocks along each axis.
    Triple placeOf(int rank) const;

    Rules rules_;
    /// Where the blocks start, and where the last ends.
    std::array<std::vector<Index>, kAxes> starts_;
    std::vector<int> holders_;
};

} // namespace tessera
