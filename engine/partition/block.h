#pragma once

#include "core/grid_simulation.h"
#include "partition/decomposition.h"
#include "partition/team.h"

namespace tessera {

/// What some steps cost one block, in seconds.
struct BlockCosts {
    /// The block itself.
    double stepping = 0;
    /// Packing halos, and repairing the cuts.
    double halo = 0;
    double waiting = 0;
    Work work;
};

/// One rank's part of a grid.
///
/// It is stepped as if it were alone, for a round of several generations, while the cells beside
/// the cuts travel. That spoils a band along each cut. A narrow strip, which has the cells on both
/// sides of that cut, is then stepped too, and its middle repairs the band. So any backend will do.
class Block {
public:
    Block(const Model& model, const Decomposition& cut, Team& team, const Execution& execution);

    /// Exactly the rank's own cells.
    GridSimulation& cells() const { return *own_; }
    /// The most generations in a round. It is the same on every rank.
    Index roundSteps() const { return roundSteps_; }
    MemoryUse memory() const;

    /// Every rank must do this together. One that fails goes on exchanging, so that none is left
    /// waiting, and throws at the end.
    BlockCosts advance(Index generation, Index steps);
    /// Copies the cells that it shares with the same rank's block of another cut.
    void inherit(const Block& old);

private:
    struct Strip {
        Region band;
        std::unique_ptr<GridSimulation> simulation;
    };
    /// Cells beside a cut, where their owner has them.
    struct Halo {
        Region region;
        CellBuffer buffer;
        /// To where this block sees them.
        Point offset;
    };

    void addHalo(const Region& region, Point offset, Parcel parcel, std::vector<Halo>& halos,
                 std::vector<Parcel>& parcels);
    void pack();
    void repair(Index generation, Index steps);

    Team& team_;
    Index roundSteps_;
    std::vector<Strip> strips_;
    std::unique_ptr<GridSimulation> own_;
    std::vector<Halo> ours_;
    std::vector<Halo> theirs_;
    std::vector<Parcel> outgoing_;
    std::vector<Parcel> incoming_;
    /// Between the block and its strips.
    CellBuffer scratch_;
};

} // namespace tessera
