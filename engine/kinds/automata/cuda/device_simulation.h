#pragma once

#include "kinds/automata/cells/grid_simulation.h"
#include "kinds/automata/grid_layout.h"
#include "kinds/automata/kernel_choice.h"
#include "kinds/automata/kernels/cuda_pass.h"

namespace tessera {

/// Two generations in device memory, and everything that is done to them besides stepping.
class DeviceSimulation : public GridSimulation {
public:
    MemoryUse memory() const override;
    void sample(const Viewport& viewport, Residence residence, Samples& samples) const final;
    Bitmap read(const Region& region) const final;
    Census census() const final;
    CellBuffer makeBuffer(Index words, Residence residence) const final;
    void pack(const CellTarget& cells) const final;
    void unpack(const CellSource& cells, Point offset) final;
    void awaitTransfers() const final { stream_.wait(); }

protected:
    DeviceSimulation(const Rule& rule, const Grid& grid, const Execution& execution);

    const GridLayout& layout() const { return layout_; }
    const Stream& stream() const { return stream_; }
    cuda_pass::Group* current() const { return current_.as<cuda_pass::Group>(); }
    cuda_pass::Group* next() const { return next_.as<cuda_pass::Group>(); }
    void makeNextCurrent() { std::swap(current_, next_); }

    /// Where edges are joined, makes the current margin valid for this many cells.
    void queueMarginRefresh(Index reach) const;
    /// For each region, a number that is zero if it is empty and very likely differs for other
    /// cells.
    std::vector<std::uint64_t> signaturesOf(std::span<const Region> regions) const;
    virtual void edited() = 0;

private:
    /// Those of kernels/cuda_grid.cu.
    struct Kernels {
        Kernels();

        DeviceModule module;
        GpuKernel fill = module.kernel("fillRegion");
        GpuKernel pack = module.kernel("packRegion");
        GpuKernel unpack = module.kernel("unpackRegion");
        GpuKernel wrap = module.kernel("wrapMargin");
        GpuKernel fold = module.kernel("foldMargin");
        GpuKernel sign = module.kernel("signRegions");
        GpuKernel sample = module.kernel("sampleViewport");
        GpuKernel sampleStates = module.kernel("sampleStates");
        GpuKernel tally = module.kernel("tallyCells");
    };

    void writeCells(const Bitmap& cells) final;
    void fillCells(const Region& region, const Soup& soup) final;
    void writePiece(const Bitmap& piece);
    template <class... Arguments>
    void launch(GpuKernel kernel, Index items, Arguments... arguments) const;

    GridLayout layout_;
    Device device_;
    Stream stream_;
    std::unique_ptr<const Kernels> kernels_;
    DeviceBuffer current_;
    DeviceBuffer next_;
    /// Holds whatever is on its way to or from the host.
    mutable DeviceBuffer staging_;
};

/// The `cuda` backend. Only call this if `gpu().available()`.
std::unique_ptr<GridSimulation> makeCudaSimulation(KernelChoice& kernels, const Grid& grid,
                                                   const Execution& execution);

} // namespace tessera
