#pragma once

#include "kinds/automata/cells/grid.h"

#include <vector>

namespace tessera {

/// How any grid is to be cut.
struct Cutting {
    /// How many blocks there are across and down, one for each rank.
    Size blocks;
    /// For slabs: each rank's share of the rows. A rank whose share is too thin gets no block. By
    /// default they are equal, and every rank must get one.
    std::vector<double> shares;
};

/// Throws InputError, naming the topology, unless its rows can be stepped apart.
void requireCuttable(const Grid& grid);
/// A part of a grid, to be stepped as if there were no more.
Grid partOf(Grid grid, const Region& extent);

/// A grid cut into blocks, which the ranks hold in reading order.
class Decomposition {
public:
    /// A block beside another, or beside itself across a torus.
    struct Neighbour {
        int rank;
        /// Each from -1 to 1.
        Point direction;
        /// Brings the neighbour's cells to where this block sees them.
        Point offset;
    };

    /// Throws InputError if the grid's edges cannot be cut, or a block would be thinner than
    /// `radius`.
    Decomposition(const Grid& grid, const Cutting& cutting, Index radius);

    const Grid& grid() const { return grid_; }
    /// Empty if the rank has none.
    Region block(int rank) const;
    /// Only across cuts: an axis with none wraps, or ends, within each block.
    std::vector<Neighbour> neighboursOf(int rank) const;
    /// Of the thinnest block and of the average one, across a cut. Zero if there is no cut.
    Index leastThickness() const;
    Index meanThickness() const;

private:
    Size counts() const { return {std::ssize(columns_) - 1, std::ssize(rows_) - 1}; }
    void cutEvenly(Size blocks);
    void cutByShares(const std::vector<double>& shares, Index radius);
    /// In blocks. Nothing if the rank has none.
    std::optional<Point> placeOf(int rank) const;

    Grid grid_;
    /// Where the blocks start, and where the last ends. Columns are cut between words, so that the
    /// blocks' checksums add up to the grid's.
    std::vector<Index> columns_;
    std::vector<Index> rows_;
    /// The rank of each block, in rising order.
    std::vector<int> holders_;
};

} // namespace tessera
