#pragma once

#include "kinds/automata/cells/soup.h"
#include "model/model.h"
#include "model/simulation.h"

namespace tessera {

/// What one reading of every cell tells.
struct Census {
    Index population = 0;
    std::uint64_t checksum = 0;
    /// The smallest region that holds every live cell.
    Region bounds;

    bool operator==(const Census&) const = default;
    Values values() const { return {{"population", population}}; }
};

/// A piece of a grid that is stepped apart from the rest.
struct GridPart {
    Region region;
    Backend backend;

    bool operator==(const GridPart&) const = default;
};

/// A simulation whose state is a grid of cells. Regions may reach outside its bounds: those cells
/// read as dead, and writes to them are ignored.
class GridSimulation : public Simulation {
public:
    /// Where cells may lie. It never changes.
    Region bounds() const { return grid_.bounds(); }
    /// The cells that are held in memory. Less than the bounds if the grid grows.
    const Region& extent() const { return grid_.extent; }
    /// With the extent of the moment.
    const Grid& shape() const { return grid_; }
    int stateCount() const { return stateCount_; }

    virtual Bitmap read(const Region& region) const = 0;
    /// States that the model lacks become its highest. This and `fill` throw InputError, and change
    /// nothing, if the grid would outgrow memory.
    void write(const Bitmap& cells);
    /// A density of 0 clears the region, and 1 fills it.
    void fill(const Region& region, Soup soup);
    /// Makes room at once for writes anywhere in the region, or throws InputError.
    virtual void reserve(const Region& /*region*/) {}
    virtual Census census() const = 0;
    /// Small regions that hold every live cell, and together have the same bounds as those.
    virtual std::vector<Region> occupied() const { return piecesOf(census().bounds); }
    /// None if the whole grid is stepped at once.
    virtual std::vector<GridPart> parts() const { return {}; }

    /// Room for so many words of each plane, which this simulation reaches quickly. On a GPU, a
    /// host buffer is pinned. A buffer on the device suits only simulations on the same one.
    virtual CellBuffer makeBuffer(Index words, Residence residence) const;
    /// Like `read` and `write`, for a buffer of this model's cells. Only the extent is touched. A
    /// GPU merely queues these, in order with all else that this thread asks of it.
    virtual void pack(const CellTarget& cells) const;
    virtual void unpack(const CellSource& cells, Point offset);
    /// After this, anyone may use the buffers.
    virtual void awaitTransfers() const {}
    /// Promises that after each advance the cells outside this region are written anew before they
    /// matter, so that a backend may leave them wrong.
    virtual void focusOn(const Region& /*region*/) {}

    Values values() const final { return census().values(); }
    std::uint64_t checksum() const final { return census().checksum; }
    Index chunkCount() const final;
    Chunk saveChunk(Index index) const final;
    void restoreChunk(Index index, const Chunk& chunk) final;
    GridSimulation* grid() final { return this; }
    const GridSimulation* grid() const final { return this; }

protected:
    GridSimulation(const Grid& grid, int stateCount, const Execution& execution)
        : Simulation(execution), grid_(grid), stateCount_(stateCount) {}

    /// These get only states that the model has.
    virtual void writeCells(const Bitmap& cells) = 0;
    virtual void fillCells(const Region& region, const Soup& soup) = 0;
    /// Before a saved state of this extent replaces every cell.
    virtual void prepareToRestore(const Region& saved);
    void setExtent(const Region& extent);

private:
    const std::vector<Region>& pieces() const;

    Grid grid_;
    int stateCount_;
    /// Listed on first use: a grid too large to list must first be refused by its backend.
    mutable std::vector<Region> pieces_;
};

/// Enough words for `copyCells` to move any part of this region.
Index wordsToCopy(const Region& region);
/// Moves cells by `offset` on their way, a piece at a time. Through a buffer on the device, this is
/// only queued.
void copyCells(const GridSimulation& from, const Region& region, const CellBuffer& through,
               GridSimulation& to, Point offset = {});

} // namespace tessera
