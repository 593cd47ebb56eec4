#include "kinds/automata/growing_simulation.h"

#include "base/stopwatch.h"
#include "base/text.h"

#include <fmt/format.h>

#include <numeric>

namespace tessera {
namespace {

using FixedGridFactory = std::function<std::unique_ptr<GridSimulation>(const Grid&)>;

constexpr Index kLeastMargin = 256;
/// The usual margin is this part of the pattern's side. It is renewed when this part of it is left.
constexpr Index kMarginPart = 4;
/// A grid shrinks once it is this many times larger than a fresh one would be.
constexpr double kWastefulArea = 3;

/// A pattern's bounds with a margin on the endless axes, of which `thrift` parts make the usual.
Region withMargin(const Region& live, const Grid& grid, Index radius, Index thrift = 1) {
    const Region core = live.empty() ? Region::at(grid.extent.centre(), {1, 1}) : live;
    const auto margin = [&](Index side) {
        return std::max(kLeastMargin, side / kMarginPart) / thrift + radius;
    };
    const Index across = grid.growsAlong(Axis::X) ? margin(core.width()) : 2 * kCoordinateLimit;
    const Index down = grid.growsAlong(Axis::Y) ? margin(core.height()) : 2 * kCoordinateLimit;
    return Region{core.left - across, core.top - down, core.right + across, core.bottom + down}
        .intersected(grid.bounds());
}

Region hullOf(const std::vector<Region>& pieces) {
    return std::accumulate(pieces.begin(), pieces.end(), Region{}, std::mem_fn(&Region::united));
}

/// An empty grid round a region. It settles for a narrow margin if the usual one does not fit.
std::unique_ptr<GridSimulation> makeAround(const Region& needed, const Grid& grid, Index radius,
                                           const FixedGridFactory& make) {
    Grid roomy = grid;
    try {
        roomy.extent = withMargin(needed, grid, radius);
        return make(roomy);
    } catch (const InputError&) {
        roomy.extent = withMargin(needed, grid, radius, kMarginPart);
    }
    try {
        return make(roomy);
    } catch (const MemoryError& error) {
        throw MemoryError(error.what() +
                          std::string(grid.edges == Edges::Open ? kSparseAdvice : ""));
    }
}

class GrowingSimulation final : public GridSimulation {
public:
    GrowingSimulation(std::unique_ptr<GridSimulation> first, Index radius, FixedGridFactory make)
        : GridSimulation(first->shape(), first->stateCount(), first->execution()), radius_(radius),
          makeFixed_(std::move(make)), fixed_(std::move(first)) {
        ownTimings() = fixed_->timings();
    }

    Index preferredSteps() const override { return fixed_->preferredSteps(); }
    MemoryUse memory() const override { return fixed_->memory(); }
    void sample(const Viewport& viewport, Residence residence, Samples& samples) const override {
        fixed_->sample(viewport, residence, samples);
    }
    Bitmap read(const Region& region) const override { return fixed_->read(region); }
    Census census() const override { return fixed_->census(); }
    bool isTuning() const override { return fixed_->isTuning(); }
    std::vector<GridPart> parts() const override { return fixed_->parts(); }
    bool visitWork(const WorkVisitor& visit) const override { return fixed_->visitWork(visit); }

    bool saveFromRanks(SnapshotWriter& writer) const override {
        return fixed_->saveFromRanks(writer);
    }
    bool loadOnRanks(const std::filesystem::path& snapshot) override {
        return fixed_->loadOnRanks(snapshot);
    }

    void reserve(const Region& region) override {
        const Region wanted = region.intersected(bounds());
        if (!extent().contains(wanted)) {
            const std::vector<Region> pieces = fixed_->occupied();
            const Region live = hullOf(pieces);
            // Earlier reservations may not have been written yet.
            refit(pieces, live.united(wanted).united(reserved_));
            reached_ = live;
        }
        reserved_ = reserved_.united(wanted);
        reached_ = reached_.united(wanted);
    }

private:
    void writeCells(const Bitmap& cells) override {
        reserve(cells.liveBounds());
        fixed_->write(cells);
    }

    void fillCells(const Region& region, const Soup& soup) override {
        reserve(soup.density > 0 ? region : Region{});
        fixed_->fill(region, soup);
    }

    Index advanceSome(Index steps, const Interrupt& interrupt) override {
        reserved_ = {};
        if (safeSteps() < std::min(steps, preferredSteps())) {
            const ScopedTimer timer(ownTimings().halo);
            makeRoom();
        }
        // Whole passes, since a change of depth makes a backend forget what has settled.
        const Index safe = safeSteps();
        const Index allowed = safe < preferredSteps() ? safe : safe - safe % preferredSteps();

        const Index made = advanceInner(*fixed_, steps <= safe ? steps : allowed, interrupt);
        if (!reached_.empty()) {
            reached_ = reached_.grown(made * radius_).intersected(bounds());
        }
        return made;
    }

    Index safeSteps() const {
        Index room = std::numeric_limits<Index>::max();
        if (!reached_.empty() && shape().growsAlong(Axis::X)) {
            room = std::min({room, reached_.left - extent().left, extent().right - reached_.right});
        }
        if (!reached_.empty() && shape().growsAlong(Axis::Y)) {
            room = std::min({room, reached_.top - extent().top, extent().bottom - reached_.bottom});
        }
        return room / radius_;
    }

    void makeRoom() {
        const std::vector<Region> pieces = fixed_->occupied();
        reached_ = hullOf(pieces);
        const bool cramped =
            !extent().contains(withMargin(reached_, shape(), radius_, kMarginPart));
        const bool wasteful = extent().size().area() >
                              kWastefulArea * withMargin(reached_, shape(), radius_).size().area();
        std::string obstacle = "cells lie at most 2^48 from the origin";
        try {
            if (cramped || wasteful) {
                refit(pieces, reached_);
            }
        } catch (const InputError& error) {
            obstacle = error.what();
        }
        if (safeSteps() == 0) {
            throw MemoryError(fmt::format("the pattern cannot grow past generation {}: {}",
                                          formatCount(generation()), obstacle));
        }
    }

    void refit(const std::vector<Region>& pieces, const Region& needed) {
        std::unique_ptr<GridSimulation> next = makeAround(needed, shape(), radius_, makeFixed_);
        for (const Region& piece : pieces) {
            next->write(fixed_->read(piece));
        }
        adopt(std::move(next));
    }

    void adopt(std::unique_ptr<GridSimulation> next) {
        fixed_ = std::move(next);
        setExtent(fixed_->extent());
    }

    Index radius_;
    FixedGridFactory makeFixed_;
    std::unique_ptr<GridSimulation> fixed_;
    /// Holds every live cell. It grows at the speed of light until a search narrows it.
    Region reached_;
    /// Since the last step.
    Region reserved_;
};

} // namespace

std::unique_ptr<GridSimulation> simulationOf(const Automaton& model, const GridHolder& hold) {
    const Grid& grid = model.grid();
    if (!grid.grows()) {
        return hold(model, grid);
    }
    const FixedGridFactory make = [kept = model.on(grid), hold](const Grid& fixed) {
        return hold(*kept, fixed);
    };
    return std::make_unique<GrowingSimulation>(makeAround(grid.extent, grid, model.radius(), make),
                                               model.radius(), make);
}

} // namespace tessera
