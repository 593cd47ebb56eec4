#pragma once

#include "base/soup.h"
#include "kinds/automata/cells/bitmap.h"
#include "kinds/automata/cells/census.h"
#include "kinds/automata/cells/grid.h"
#include "model/model.h"

#include <filesystem>

namespace tessera {

class Quadtree;
class TreeRestorer;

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
    /// Clears every cell outside the region.
    virtual void keepOnly(const Region& region);
    /// Makes room at once for writes anywhere in the region, or throws InputError.
    virtual void reserve(const Region& /*region*/) {}
    virtual Census census() const = 0;
    /// Small regions that hold every live cell, and together have the same bounds as those.
    virtual std::vector<Region> occupied() const { return piecesOf(census().bounds); }
    /// Visits their parts within a region. They may be far too many to list.
    virtual void forEachOccupied(const Region& within,
                                 const std::function<void(const Region&)>& visit) const;
    /// Has ranks read their own pieces of a snapshot. Returns false if there are none that can.
    virtual bool loadOnRanks(const std::filesystem::path& /*snapshot*/) { return false; }

    /// Makes a buffer of `words` words a plane, which this simulation reaches quickly. For a GPU, a
    /// host buffer is pinned. A buffer on a device suits only simulations on that device.
    virtual CellBuffer makeBuffer(Index words, Residence residence) const;
    /// Like `read` and `write`, for a buffer of this model's cells. Only the extent is touched. A
    /// GPU merely queues these, in order with all else that this thread asks of it.
    virtual void pack(const CellTarget& cells) const;
    virtual void unpack(const CellSource& cells, Point offset);
    /// Waits for queued `pack` and `unpack` calls, after which anyone may use the buffers.
    virtual void awaitTransfers() const {}
    /// Promises that after each advance the cells outside this region are written anew before they
    /// matter, so that a backend may leave them wrong.
    virtual void focusOn(const Region& /*region*/) {}

    /// Whether memory and time follow the live cells. The extent is then all of the bounds.
    virtual bool isSparse() const { return false; }
    /// The cells as a quadtree, which may be valid only until they next change.
    virtual std::shared_ptr<const Quadtree> tree() const;
    /// Gives an empty simulation a tree's cells. Throws MemoryError if they do not fit.
    virtual void plant(const Quadtree& tree);
    /// The smallest region that holds every live cell, however far away.
    virtual BigRegion reach() const { return BigRegion::of(census().bounds); }

    Values values() const final { return summary().values; }
    Summary summary() const override;
    std::uint64_t checksum() const override { return census().checksum; }
    Sight sightAt(const FieldView& view, std::optional<Point> point) const final;

    void restart() final { clear(); }
    void clear() override { fill(extent(), {.density = 0}); }
    void save(const RecordSink& sink) const final;
    void restore(const Record& record) final;
    double stateBytes() const override { return tessera::stateBytes(extent(), stateCount_); }

protected:
    GridSimulation(const Grid& grid, int stateCount, const Execution& execution)
        : Simulation(execution), grid_(grid), stateCount_(stateCount) {}

    /// These get only states that the model has.
    virtual void writeCells(const Bitmap& cells) = 0;
    virtual void fillCells(const Region& region, const Soup& soup) = 0;
    void setExtent(const Region& extent) { grid_.extent = extent; }
    /// For `advanceSome`, where another simulation holds the cells. Its costs count as these.
    Index advanceInner(GridSimulation& inner, Index steps, const Interrupt& interrupt);

private:
    Grid grid_;
    int stateCount_;
    /// While records of Nodes are arriving.
    std::shared_ptr<TreeRestorer> restorer_;
};

/// Gives a record for each piece of the box that has live cells.
void saveCells(const Region& box, int states, const std::function<Bitmap(const Region&)>& read,
               const RecordSink& sink);
/// From an unpacked record. Throws InputError unless it is sound and lies within `bounds`.
Bitmap cellsOf(const Record& record, int states, const Region& bounds);

/// Enough words for `copyCells` to move any part of this region.
Index wordsToCopy(const Region& region);
/// Moves cells by `offset` on their way, a piece at a time. Through a buffer on the device, this is
/// only queued.
void copyCells(const GridSimulation& from, const Region& region, const CellBuffer& through,
               GridSimulation& to, Point offset = {});

} // namespace tessera
