#include "kinds/automata/blocks/streamed_simulation.h"

#include "base/stopwatch.h"
#include "device/gpu.h"
#include "device/host/processor.h"
#include "kinds/automata/blocks/decomposition.h"

namespace tessera {
namespace {

/// The rows taken along on each side are this part of a band's own. More would be computed twice,
/// and fewer would leave the device waiting for transfers.
constexpr Index kOverlapPart = 10;
/// Without a limit, a band leaves room for the simulations that undo and growth make beside it.
constexpr Index kDevicePart = 4;

class StreamedSimulation final : public GridSimulation {
public:
    StreamedSimulation(const Automaton& model, const Grid& grid, const Execution& execution,
                       const BandFactory& makeBand)
        : GridSimulation(grid, static_cast<int>(model.states().size()), resolved(execution)),
          radius_(model.radius()) {
        const Execution host{
            .backend = Backend::OpenMp, .threads = execution.threads, .skip = false};
        current_ = model.instantiateFixed(partOf(grid, extent()), host);
        next_ = model.instantiateFixed(partOf(grid, extent()), host);
        findBand(makeBand);
        staging_ = band_->makeBuffer(wordsToCopy(extent()), Residence::Host);
        ownTimings().compile = current_->timings().compile + band_->timings().compile;
    }

    Index preferredSteps() const override { return sweepSteps_; }
    /// Neither host grid is ever stepped, so each touches only half of its memory.
    MemoryUse memory() const override { return current_->memory() + band_->memory(); }
    void sample(const Viewport& viewport, Residence residence, Samples& samples) const override {
        current_->sample(viewport, residence, samples);
    }
    Bitmap read(const Region& region) const override { return current_->read(region); }
    Census census() const override { return current_->census(); }
    CellBuffer makeBuffer(Index words, Residence /*residence*/) const override {
        return band_->makeBuffer(words, Residence::Host);
    }
    void pack(const CellTarget& cells) const override { current_->pack(cells); }
    void unpack(const CellSource& cells, Point offset) override { current_->unpack(cells, offset); }

    std::vector<GridPart> parts() const override {
        std::vector<GridPart> bands;
        for (const Visit& visit : visitsFor(sweepSteps_)) {
            bands.push_back({boxOf(visit.kept), execution().backend});
        }
        return bands;
    }

private:
    struct Visit {
        /// On a torus, it may reach past the top or the bottom.
        Region taken;
        /// What is still right after the steps.
        Region kept;
    };

    void writeCells(const Bitmap& cells) override { current_->write(cells); }
    void fillCells(const Region& region, const Soup& soup) override {
        current_->fill(region, soup);
    }

    Region rows(Index top, Index bottom) const {
        return {extent().left, top, extent().right, bottom};
    }

    /// The fewest equal bands that fit.
    void findBand(const BandFactory& makeBand) {
        for (Index count = 2; !band_; count += 1 + count / 8) {
            const Index own = ceilDiv(extent().height(), count);
            sweepSteps_ = std::max<Index>(1, own / kOverlapPart / radius_);
            const Index height = std::min(own + 2 * sweepSteps_ * radius_, extent().height());
            try {
                band_ = makeBand(partOf(shape(), rows(0, height)));
            } catch (const MemoryError& error) {
                if (own == 1) {
                    throw MemoryError(std::string("not even one row can be streamed: ") +
                                      error.what());
                }
            }
        }
        if (const Index pass = band_->preferredSteps(); sweepSteps_ > pass) {
            sweepSteps_ -= sweepSteps_ % pass;
        }
    }

    std::vector<Visit> visitsFor(Index steps) const {
        const Index height = band_->extent().height();
        if (height == extent().height()) {
            return {{extent(), extent()}};
        }
        const Index reach = steps * radius_;
        std::vector<Visit> visits;
        for (Index top = extent().top; top < extent().bottom; top = visits.back().kept.bottom) {
            // Where a plane ends, the band's own edge must stand in for it.
            const bool ends = !shape().joinsEdges();
            const Index first =
                ends ? std::clamp(top - reach, extent().top, extent().bottom - height)
                     : top - reach;
            const Index last = first + height;
            const Index sound = ends && last == extent().bottom ? last : last - reach;
            visits.push_back({rows(first, last), rows(top, std::min(sound, extent().bottom))});
        }
        return visits;
    }

    Index advanceSome(Index steps, const Interrupt& interrupt) override {
        const Index made = std::min(steps, sweepSteps_);
        const Work before = band_->work();
        for (const auto& [taken, kept] : visitsFor(made)) {
            if (kept.top > extent().top && interrupt()) {
                return 0;
            }
            const Point back{0, taken.top};
            {
                const ScopedTimer timer(ownTimings().halo);
                for (const Index lap : {-extent().height(), Index{0}, extent().height()}) {
                    copyCells(*current_, taken.moved({0, -lap}).intersected(extent()), staging_,
                              *band_, Point{0, lap} - back);
                }
            }
            {
                const ScopedTimer timer(ownTimings().evolve);
                band_->setGeneration(clock());
                band_->advance(made);
            }
            const ScopedTimer timer(ownTimings().halo);
            copyCells(*band_, kept.moved(Point{} - back), staging_, *next_, back);
        }
        std::swap(current_, next_);
        const double updates = extent().size().area() * static_cast<double>(made);
        addWork({updates, updates * (band_->work() - before).skippedShare()});
        return made;
    }

    Index radius_;
    /// A sweep writes to `next_`, so an interrupt loses nothing.
    std::unique_ptr<GridSimulation> current_;
    std::unique_ptr<GridSimulation> next_;
    /// Its rows are counted from 0.
    std::unique_ptr<GridSimulation> band_;
    CellBuffer staging_;
    Index sweepSteps_ = 1;
};

} // namespace

std::unique_ptr<GridSimulation> makeStreamedSimulation(const Automaton& model, const Grid& grid,
                                                       const Execution& execution,
                                                       const BandFactory& makeBand) {
    requireCuttable(grid);
    return std::make_unique<StreamedSimulation>(model, grid, execution, makeBand);
}

std::unique_ptr<GridSimulation> residentOrStreamed(const Automaton& model, const Grid& grid,
                                                   const Execution& execution) {
    try {
        return model.instantiateFixed(grid, execution);
    } catch (const MemoryError& tooLarge) {
        if (execution.backend != Backend::Cuda) {
            throw;
        }
        Execution forBand = execution;
        forBand.deviceMemory =
            execution.deviceMemory > 0 ? execution.deviceMemory : gpu().memory / kDevicePart;
        try {
            return makeStreamedSimulation(model, grid, execution, [&](const Grid& band) {
                return model.instantiateFixed(band, forBand);
            });
        } catch (const InputError& error) {
            throw MemoryError(std::string(tooLarge.what()) +
                              ". Nor can it be streamed: " + error.what());
        }
    }
}

} // namespace tessera
