#pragma once

#include "kinds/automata/automaton.h"
#include "kinds/automata/blocks/decomposition.h"

namespace tessera {

Message messageOf(const Bitmap& cells);
Bitmap takeBitmap(Message& message);

/// One rank's block of an automaton's grid.
///
/// The block is stepped as if it were alone for a round, so any backend will do, but that spoils
/// the cells near each cut. If parcels are quick, the block first takes in halos from its
/// neighbours, and only those are spoilt. If they are slow, it starts at once. A narrow strip that
/// has the cells on both sides of each cut is stepped later, and repairs the spoilt cells.
class GridBlock final : public Block {
public:
    GridBlock(const Automaton& model, const Decomposition& cut, Team& team,
              const Execution& execution);

    BlockStatus status() const override;
    BlockCosts advance(Message& details, Message& answer) override;
    void inherit(const Block& before) override;
    void obey(Order order, Message& details, Message& answer) override;

private:
    struct Strip {
        Region band;
        std::unique_ptr<GridSimulation> simulation;
    };
    /// Cells beside a cut, where their owner has them.
    struct Halo {
        Region region;
        CellBuffer buffer;
        /// The offset that moves the cells to where this block sees them.
        Point offset;
    };

    void addHalo(const Region& region, Point offset, Parcel parcel, std::vector<Halo>& halos,
                 std::vector<Parcel>& parcels);
    void addStrips(const Automaton& model, const Decomposition& cut, const Region& known,
                   Execution execution);
    void pack();
    void unpackInto(GridSimulation& cells) const;
    void clearHalos();
    void repair(Index generation, Index steps);
    void packSnapshot(Message& details, Message& answer);
    void readSnapshot(Message& details);

    Team& team_;
    Region region_;
    /// The most generations in a round. It is the same on every rank.
    Index roundSteps_;
    /// How far a round's effects reach.
    Index depth_;
    std::vector<Strip> strips_;
    /// The block's own simulation. Its cells outside `region_` are dead, and must be left so.
    std::unique_ptr<GridSimulation> own_;
    std::vector<Halo> ours_;
    std::vector<Halo> theirs_;
    std::vector<Parcel> outgoing_;
    std::vector<Parcel> incoming_;
    /// Between the block and its strips.
    CellBuffer scratch_;
    /// Some records of a snapshot, between packing and writing.
    std::vector<std::string> packed_;
};

} // namespace tessera
