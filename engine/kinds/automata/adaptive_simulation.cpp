#include "kinds/automata/adaptive_simulation.h"

#include "base/log.h"
#include "base/stopwatch.h"
#include "base/text.h"
#include "device/early_start.h"
#include "kinds/automata/quadtree/tree_measures.h"

#include <fmt/format.h>
#include <utility>

namespace tessera {
namespace {

/// Above this share of live cells, a box of some size is stepped densely. Ash has 0.03.
constexpr double kBusyDensity = 0.02;
constexpr double kSparseDensity = 0.004;
constexpr double kLeastDenseArea = 1 << 17;
/// A dense grid of this area is too cheap to leave for being empty.
constexpr double kTriflingArea = 1 << 21;
/// Rough costs, for before anything has been timed: a generation of a square of 64x64 cells that
/// has some life in it, and moving a byte of cells to another algorithm.
constexpr double kSecondsPerSquareStep = 15e-9;
constexpr double kSecondsPerMovedByte = 6e-9;
/// What such a square costs under a rule of many states, as a multiple.
constexpr double kCostlyRule = 16;
constexpr double kUnknownCost = 1e30;
/// More squares than any memory holds.
constexpr double kMostSquares = 1e15;
/// The seconds that `hash` may lose in any case, and the share of a run that it may lose beyond.
/// A soup seldom gains until it has settled, so it risks less.
constexpr double kLeastAllowance = 0.015;
constexpr double kPatternRisk = 0.15;
constexpr double kSoupRisk = 0.04;

/// `dense` and `tiles` step directly, and the pattern's density decides between them. Whether
/// `hash` beats them can only be tried. It is slow while it learns, so it gets an allowance of time
/// that it may fall behind by, and keeps the state for as long as it stays within that.
class AdaptiveSimulation final : public GridSimulation {
public:
    AdaptiveSimulation(const Automaton& model, const Execution& execution)
        : GridSimulation(model.grid(), model.rule()->stateCount(), execution),
          model_(model.on(model.grid())),
          mayHash_(model.obstacleTo(kHash, hashExecution().backend).empty()) {
        adopt(make(shape().grows() ? kTiles : kDense));
    }

    Execution running() const override { return inner_->running(); }
    Values diagnostics() const override { return inner_->diagnostics(); }
    Index preferredSteps() const override { return inner_->preferredSteps(); }
    MemoryUse memory() const override {
        return inner_->memory() + (rested_ ? rested_->memory() : MemoryUse{});
    }
    std::vector<GridPart> parts() const override { return inner_->parts(); }
    bool visitWork(const WorkVisitor& visit) const override { return inner_->visitWork(visit); }
    double stateBytes() const override { return inner_->stateBytes(); }
    void sample(const Viewport& viewport, Residence residence, Samples& samples) const override {
        inner_->sample(viewport, residence, samples);
    }
    Bitmap read(const Region& region) const override { return inner_->read(region); }
    Census census() const override { return inner_->census(); }
    Summary summary() const override { return inner_->summary(); }
    std::uint64_t checksum() const override { return inner_->checksum(); }
    bool hasChecksum() const override { return inner_->hasChecksum(); }
    std::vector<Region> occupied() const override { return inner_->occupied(); }
    void forEachOccupied(const Region& within,
                         const std::function<void(const Region&)>& visit) const override {
        inner_->forEachOccupied(within, visit);
    }
    bool isSparse() const override { return inner_->isSparse(); }
    std::shared_ptr<const Quadtree> tree() const override { return inner_->tree(); }
    BigRegion reach() const override { return inner_->reach(); }

    bool lookThrough(const Lens& lens) const override { return inner_->lookThrough(lens); }
    void keepOnly(const Region& region) override { inner_->keepOnly(region); }

    void clear() override {
        inner_->clear();
        isBlank_ = true;
    }

    void reserve(const Region& region) override {
        reserved_ = isBlank_ ? reserved_.united(region) : Region{};
        const double area = extent().united(region).size().area();
        if (shape().grows() && isRunning(kDense) &&
            area > kTriflingArea + 4 * extent().size().area()) {
            moveTo(make(kTiles));
        }
        inner_->reserve(region);
        setExtent(inner_->extent());
    }

    void plant(const Quadtree& tree) override {
        if (std::exchange(isBlank_, false) && shape().grows() && mayHash_ && !isRunning(kHash)) {
            adopt(make(kHash));
        }
        inner_->plant(tree);
        setExtent(inner_->extent());
    }

private:
    Execution hashExecution() const {
        Execution onCpu = execution();
        if (onCpu.automatic && onCpu.backend == Backend::Cuda) {
            onCpu.backend = Backend::OpenMp;
            onCpu.threads = 0;
        }
        return onCpu;
    }
    bool isRunning(std::string_view algorithm) const {
        return inner_->execution().algorithm == algorithm;
    }

    std::unique_ptr<GridSimulation> make(std::string_view algorithm, const Region& live = {}) {
        Execution named = algorithm == kHash ? hashExecution() : execution();
        named.algorithm = algorithm;
        Grid grid = model_->grid();
        grid.extent = grid.grows() && !live.empty() ? live : grid.extent;
        std::unique_ptr<GridSimulation> made = model_->on(grid)->instantiateNamed(named);
        ownTimings().compile += made->timings().compile;
        return made;
    }

    std::unique_ptr<GridSimulation> adopt(std::unique_ptr<GridSimulation> next) {
        setExtent(next->extent());
        return std::exchange(inner_, std::move(next));
    }

    /// Returns the simulation that had the state.
    std::unique_ptr<GridSimulation> moveTo(std::unique_ptr<GridSimulation> next) {
        const Stopwatch spent;
        if (isRunning(kHash)) {
            next->plant(*inner_->tree());
        } else {
            for (const Region& piece : inner_->occupied()) {
                next->write(inner_->read(piece));
            }
        }
        logNote(fmt::format("moved to {} at generation {}, in {}", next->execution().algorithm,
                            formatCount(generation()), formatSeconds(spent.seconds())));
        return adopt(std::move(next));
    }

    /// The first cells choose the first algorithm.
    void startWith(const Region& region, double density) {
        if (!isBlank_ || density <= 0) {
            return;
        }
        isBlank_ = false;
        const Region box = region.united(std::exchange(reserved_, {}));
        const bool isBusy = density > kBusyDensity && box.size().area() >= kLeastDenseArea;
        risk_ = isBusy || !shape().grows() ? kSoupRisk : kPatternRisk;
        const std::string_view first =
            isBusy || !shape().grows() ? kDense : (mayHash_ ? kHash : kTiles);
        if (!isRunning(first)) {
            tryTo([&] { adopt(make(first, box)); });
        }
    }

    void writeCells(const Bitmap& cells) override {
        const Region live = cells.liveBounds();
        startWith(live, isBlank_ ? static_cast<double>(cells.population()) /
                                       std::max(1.0, live.size().area())
                                 : 0);
        reserve(live);
        inner_->write(cells);
    }
    void fillCells(const Region& region, const Soup& soup) override {
        startWith(region, soup.density);
        reserve(soup.density > 0 ? region : Region{});
        inner_->fill(region, soup);
    }

    /// A move that does not fit is not made.
    template <class Move> static bool tryTo(const Move& move) try {
        move();
        return true;
    } catch (const MemoryError& error) {
        logNote(std::string("the algorithm stays as it is: ") + error.what());
        return false;
    }

    Index advanceSome(Index steps, const Interrupt& interrupt) override {
        return advanceFar(steps, interrupt).clamped();
    }

    BigCount advanceFar(const BigCount& steps, const Interrupt& interrupt) override {
        for (;;) {
            const std::optional<BigCount> made =
                isRunning(kHash) ? stepHashed(steps, interrupt) : stepDirectly(steps, interrupt);
            setExtent(inner_->extent());
            if (made) {
                return *made;
            }
        }
    }

    /// One portion, so that this generation stays true to the cells. Returns the steps and seconds.
    std::pair<BigCount, double> stepInner(const BigCount& steps, const Interrupt& interrupt) {
        const Timings before = inner_->timings();
        const Work workBefore = inner_->work();
        inner_->setGeneration(generation());
        BigCount made =
            inner_
                ->advance(steps,
                          [&] { return inner_->generation() != generation() || interrupt(); })
                .steps;
        ownTimings().evolve += inner_->timings().evolve - before.evolve;
        ownTimings().halo += inner_->timings().halo - before.halo;
        addWork(inner_->work() - workBefore);
        return {std::move(made), inner_->timings().stepping() - before.stepping()};
    }

    /// The seconds that `hash` may yet lose, with so many steps to go.
    double allowanceFor(const BigCount& steps) const {
        constexpr double kMostAhead = 15;
        const double ahead = std::min(directCost_ * static_cast<double>(steps.clamped()),
                                      kMostAhead + 3 * directSeconds_);
        return kLeastAllowance + risk_ * (directSeconds_ + ahead) - lost_;
    }

    // These two return nothing if they have moved the state instead of stepping.

    std::optional<BigCount> stepDirectly(const BigCount& steps, const Interrupt& interrupt) {
        // The speed of a general kernel says nothing about the algorithm.
        const bool isGeneral = isAwaitingKernel();
        if (!isGeneral && directSeconds_ >= lookAt_ && reconsider(steps)) {
            return std::nullopt;
        }
        try {
            const auto [made, seconds] = stepInner(steps, interrupt);
            if (!isGeneral) {
                directSeconds_ += seconds;
                recentSteps_ += made.nearestDouble();
                recentSeconds_ += seconds;
            }
            return made;
        } catch (const MemoryError&) {
            const ScopedTimer timer(ownTimings().halo);
            if (!(isRunning(kDense) && tryTo([&] { moveTo(make(kTiles)); })) &&
                !(mayHash_ && tryTo([&] { moveTo(make(kHash)); }))) {
                throw;
            }
            mayLeaveHash_ = false;
            return std::nullopt;
        }
    }

    bool reconsider(const BigCount& steps) {
        const ScopedTimer timer(ownTimings().halo);
        directCost_ =
            std::exchange(recentSeconds_, 0) / std::max(1.0, std::exchange(recentSteps_, 0));
        const Stopwatch spent;
        const bool moved = (mayHash_ && tryHashing(steps)) || (shape().grows() && suitDensity());
        lookAt_ = directSeconds_ + std::max({kLeastAllowance / 2, directSeconds_ / 8,
                                             moved ? 0 : 30 * spent.seconds()});
        return moved;
    }

    bool tryHashing(const BigCount& steps) {
        // Each trial must be worth its two moves, and longer than the last that failed.
        // But a trial that was given up on a wrong guess of the direct cost goes on at once.
        const bool wasQuicker = directCost_ > 4 * std::exchange(hashCost_, kUnknownCost);
        const double allowance =
            std::max(allowanceFor(steps), wasQuicker ? 2 * lastAllowance_ + kLeastAllowance : 0);
        if (allowance < std::max(4 * kSecondsPerMovedByte * stateBytes(), 1.3 * lastAllowance_) ||
            steps <= 2 * preferredSteps()) {
            return false;
        }
        lastAllowance_ = allowance;
        squares_ = 0;
        const Stopwatch spent;
        if (rested_) {
            rested_->fill(rested_->extent(), {.density = 0});
        }
        const bool moved = tryTo([&] { moveTo(rested_ ? std::move(rested_) : make(kHash)); });
        balance_ = allowance - spent.seconds();
        lost_ += moved ? 0 : allowance;
        return moved;
    }

    std::string_view directAlgorithmFor(double population, const Region& box) const {
        const double area = box.size().area();
        const bool isBusy = isRunning(kDense)
                                ? area < kTriflingArea || population > kSparseDensity * area
                                : area >= kLeastDenseArea && population > kBusyDensity * area;
        return (isBusy && gainsFromDense()) || !shape().grows() ? kDense : kTiles;
    }

    /// On the CPU, a small rule of many states has the same kernel under both, and `tiles` never
    /// has to resize.
    bool gainsFromDense() const {
        return execution().backend == Backend::Cuda || stateCount() == 2 || model_->radius() > 1;
    }

    bool suitDensity() {
        const Census counted = census();
        const std::string_view better =
            directAlgorithmFor(static_cast<double>(counted.population), counted.bounds);
        // Tiles that have mostly settled are cheap already.
        const Work recent = work() - std::exchange(workAtLook_, work());
        return !isRunning(better) && (better == kTiles || recent.skippedShare() < 0.5) &&
               tryTo([&] { moveTo(make(better, counted.bounds)); });
    }

    /// While `hash` runs, the last known cost is scaled by the growth of the pattern.
    void estimateDirectCost() {
        if (squares_ > 0 && hashSeconds_ < countAt_) {
            return;
        }
        const Stopwatch spent;
        const double squares = std::clamp(squaresInUse(*inner_->tree(), 6), 1.0, kMostSquares);
        if (directCost_ == 0) {
            directCost_ =
                kSecondsPerSquareStep * squares * std::min(model_->traits().cellCost, kCostlyRule);
        } else if (squares_ > 0 && shape().grows()) {
            directCost_ *= squares / squares_;
        }
        squares_ = squares;
        countAt_ = hashSeconds_ + std::max(kLeastAllowance / 4, 30 * spent.seconds());
    }

    std::optional<BigCount> stepHashed(const BigCount& steps, const Interrupt& interrupt) {
        const bool isFirst = directCost_ == 0;
        estimateDirectCost();
        if (isFirst) {
            balance_ = lastAllowance_ = allowanceFor(steps);
        }
        // The portion under way counts as if it will be finished.
        const double credit =
            balance_ +
            directCost_ * static_cast<double>(std::min(steps.clamped(), preferredSteps()));
        const Stopwatch spent;
        double away = 0;
        bool isWanted = false;
        const bool isGeneral = isAwaitingKernel();
        const auto stops = [&] {
            const ScopedTimer timer(away);
            isWanted = interrupt();
            return isWanted || (isGeneral ? !isAwaitingKernel()
                                          : mayLeaveHash_ && spent.seconds() - away > credit);
        };
        try {
            if (balance_ >= 0 || !mayLeaveHash_) {
                const auto [made, seconds] = stepInner(steps, stops);
                if (isGeneral) {
                    return made > 0 || isWanted ? std::optional(made) : std::nullopt;
                }
                hashSeconds_ += seconds;
                hashCost_ = made > 0 ? seconds / made.nearestDouble() : hashCost_;
                balance_ =
                    std::min(balance_ + directCost_ * static_cast<double>(made.clamped()) - seconds,
                             lastAllowance_ + hashSeconds_ / 4);
                if (made > 0 || isWanted) {
                    return made;
                }
            }
        } catch (const MemoryError&) {
            if (!mayLeaveHash_ || !leaveHash()) {
                throw;
            }
            mayHash_ = false;
            rested_.reset();
            return std::nullopt;
        }
        mayLeaveHash_ = leaveHash();
        return std::nullopt;
    }

    bool leaveHash() {
        constexpr Index kMostRestingBytes = Index{256} << 20;
        const ScopedTimer timer(ownTimings().halo);
        const Stopwatch spent;
        const std::shared_ptr<const Quadtree> cells = inner_->tree();
        const Region box = Lens{}.covering(reach());
        const bool moved = tryTo([&] {
            rested_ = moveTo(make(
                directAlgorithmFor(static_cast<double>(populationOf(*cells).clamped()), box), box));
        });
        if (rested_ && rested_->memory().host > kMostRestingBytes) {
            rested_.reset();
        }
        lost_ += lastAllowance_ - std::min(balance_, 0.0) + spent.seconds();
        lookAt_ = directSeconds_ + kLeastAllowance / 4;
        return moved;
    }

    std::shared_ptr<const Automaton> model_;
    bool mayHash_;
    bool mayLeaveHash_ = true;
    std::unique_ptr<GridSimulation> inner_;
    /// The last trial of `hash`, whose results the next can use.
    std::unique_ptr<GridSimulation> rested_;
    /// Whether no cell has been written yet, and the room that has been asked for meanwhile.
    bool isBlank_ = true;
    Region reserved_;

    double risk_ = kPatternRisk;
    /// The seconds that a step takes directly, when last known.
    double directCost_ = 0;
    /// The squares in use that it is for, and the value of `hashSeconds_` at which to count again.
    double squares_ = 0;
    double countAt_ = 0;
    double directSeconds_ = 0;
    double hashSeconds_ = 0;
    /// The seconds of a step in its last portion, until they have been compared with `directCost_`.
    double hashCost_ = kUnknownCost;
    /// The value of `directSeconds_` at which to reconsider, and what was done since the last time.
    double lookAt_ = kLeastAllowance / 2;
    double recentSteps_ = 0;
    double recentSeconds_ = 0;
    Work workAtLook_;
    /// The seconds that `hash` has left to lose, that it started its trial with, and that failed
    /// trials have cost.
    double balance_ = 0;
    double lastAllowance_ = 0;
    double lost_ = 0;
};

} // namespace

std::unique_ptr<GridSimulation> makeAdaptiveSimulation(const Automaton& model,
                                                       const Execution& execution) {
    return std::make_unique<AdaptiveSimulation>(model, execution);
}

} // namespace tessera
