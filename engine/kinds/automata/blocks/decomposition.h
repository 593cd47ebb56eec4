#pragma once

#include "distribute/partition.h"
#include "kinds/automata/cells/grid.h"

#include <vector>

namespace tessera {

/// Throws InputError, naming the topology, unless its rows can be stepped apart.
void requireCuttable(const Grid& grid);
/// A part of a grid, to be stepped as if there were no more.
Grid partOf(Grid grid, const Region& extent);

/// An automaton's grid, cut into blocks. Columns are cut between words, so that the blocks'
/// checksums add up to the grid's.
class Decomposition : public Partition {
public:
    struct Beside {
        int rank;
        /// Each from -1 to 1.
        Point direction;
        /// Brings the neighbour's cells to where this block sees them.
        Point offset;
    };

    /// Throws InputError if the grid's edges cannot be cut, or a block would be thinner than
    /// `radius`.
    Decomposition(const Grid& grid, const Cutting& cutting, int ranks, Index radius);

    const Grid& grid() const { return grid_; }
    Region regionHeldBy(int rank) const { return regionOf(block(rank)); }
    std::vector<Beside> neighboursOf(int rank) const;
    /// The least and the mean thickness of the blocks across a cut. Zero if there is no cut.
    Index thinnest() const;
    Index meanThickness() const;

private:
    Grid grid_;
};

} // namespace tessera
