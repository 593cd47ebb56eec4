#pragma once

#include "distribute/team.h"
#include "kinds/automata/blocks/decomposition.h"
#include "kinds/automata/cells/grid_simulation.h"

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
/// It is stepped as if it were alone, for a round of several generations, which spoils a band along
/// each of its sides. So any backend will do. Where parcels are quick, the block takes in its
/// neighbours' bands first, and only those are spoilt. Where they are slow, it starts at once. A
/// narrow strip that has the cells on both sides of a cut is stepped later, and repairs the band.
class Block {
public:
    Block(const Model& model, const Decomposition& cut, Team& team, const Execution& execution);

    const Region& region() const { return region_; }
    /// Dead outside the region, and to be left so.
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
    void addStrips(const Model& model, const Decomposition& cut, const Region& known,
                   Execution execution);
    void pack();
    void unpackInto(GridSimulation& cells) const;
    void clearHalos();
    void repair(Index generation, Index steps);

    Team& team_;
    Region region_;
    Index roundSteps_;
    /// How far a round's effects reach.
    Index depth_;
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
