#include "kinds/automata/transposed_simulation.h"

#include "kinds/automata/cells/share_counter.h"

namespace tessera {
namespace {

class TransposedSimulation final : public GridSimulation {
public:
    TransposedSimulation(const Grid& grid, std::unique_ptr<GridSimulation> flat)
        : GridSimulation(grid, flat->stateCount(), flat->execution()), flat_(std::move(flat)) {
        ownTimings() = flat_->timings();
    }

    Index preferredSteps() const override { return flat_->preferredSteps(); }
    MemoryUse memory() const override { return flat_->memory(); }
    bool visitWork(const WorkVisitor& visit) const override {
        return flat_->visitWork([&](const Box& cells, int worker) {
            visit(boxOf(regionOf(cells).transposed()), worker);
        });
    }

    Bitmap read(const Region& region) const override {
        return flat_->read(region.transposed()).transposed();
    }

    Census census() const override {
        const Census flat = flat_->census();
        Census census{.population = flat.population, .bounds = flat.bounds.transposed()};
        forEachBand(census.bounds,
                    [&](const Region& band) { census.checksum += checksumOf(read(band)); });
        return census;
    }

    void sample(const Viewport& viewport, Residence /*residence*/,
                Samples& samples) const override {
        const auto [width, height] = viewport.size;
        Samples flat;
        flat_->sample({{viewport.origin.y, viewport.origin.x}, {height, width}, viewport.stride},
                      Residence::Host, flat);
        samples.viewport = viewport;
        samples.holdsStates = flat.holdsStates;
        samples.onDevice = false;
        samples.host.resize(flat.host.size());
        for (Index at = 0; at < std::ssize(flat.host); ++at) {
            samples.host[at] = flat.host[at % width * height + at / width];
        }
    }

private:
    /// Bands are small enough to stay in the cache.
    template <class Visit> static void forEachBand(const Region& region, const Visit& visit) {
        constexpr Index kRows = 32'768;
        for (Index top = region.top; top < region.bottom && !region.empty(); top += kRows) {
            visit(Region{region.left, top, region.right, std::min(top + kRows, region.bottom)});
        }
    }

    void writeCells(const Bitmap& cells) override { flat_->write(cells.transposed()); }

    void fillCells(const Region& region, const Soup& soup) override {
        if (soup.density <= 0) {
            return flat_->fill(region.transposed(), soup);
        }
        forEachBand(region.intersected(extent()),
                    [&](const Region& band) { writeCells(soupIn(band, soup)); });
    }

    Index advanceSome(Index steps, const Interrupt& interrupt) override {
        return advanceInner(*flat_, steps, interrupt);
    }

    std::unique_ptr<GridSimulation> flat_;
};

} // namespace

bool isBetterTransposed(const Grid& grid) {
    constexpr Index kMostColumns = 512;
    constexpr Index kLeastRows = 2048;
    const auto [width, height] = grid.extent.size();
    return !grid.grows() && width <= kMostColumns && height >= std::max(kLeastRows, 32 * width);
}

std::unique_ptr<GridSimulation> makeTransposedSimulation(const Automaton& model,
                                                         const Execution& execution) {
    const std::shared_ptr<const Automaton> turned = model.transposed();
    return std::make_unique<TransposedSimulation>(
        model.grid(), turned->instantiateFixed(turned->grid(), execution));
}

} // namespace tessera
