#pragma once

#include "device/host/host_memory.h"
#include "kinds/automata/cells/grid_simulation.h"
#include "kinds/automata/cpu/host_planes.h"
#include "kinds/automata/rules/rule.h"

namespace tessera {

/// Two generations of a grid in host memory, and all that CPU backends do with them besides
/// stepping.
class HostSimulation : public GridSimulation {
public:
    MemoryUse memory() const override;
    bool visitWork(const WorkVisitor& visit) const override {
        visit(boxOf(extent()), 0);
        return true;
    }
    void sample(const Viewport& viewport, Residence residence, Samples& samples) const final;
    Bitmap read(const Region& region) const final;
    Census census() const final;
    void pack(const CellTarget& cells) const final;
    void unpack(const CellSource& cells, Point offset) final;

protected:
    HostSimulation(const Rule& rule, const Grid& grid, const Execution& execution);

    const GridLayout& layout() const { return layout_; }
    HostPlanes current() const { return {current_, layout_}; }
    HostPlanes next() const { return {next_, layout_}; }
    void makeNextCurrent() { std::swap(current_, next_); }

    /// Fills the current generation's margin as the joined edges have it, this many cells deep.
    void refreshMargin(Index reach);
    /// Told of every write.
    virtual void edited(const Region& /*region*/) {}
    /// For each row, whether it is known to be empty. An empty list means that nothing is known.
    virtual std::vector<bool> rowsKnownEmpty() const { return {}; }

private:
    void writeCells(const Bitmap& cells) final;
    void fillCells(const Region& region, const Soup& soup) final;
    void wrapMargin(Index rows);
    void foldMargin(Index reach);
    /// Calls `visit(y, thread)` for the region's rows, in parallel where that pays.
    template <class Visit> void forEachRow(const Region& region, const Visit& visit) const;

    GridLayout layout_;
    HostBuffer generations_;
    CellWord* current_ = nullptr;
    CellWord* next_ = nullptr;
};

} // namespace tessera
