#include "kinds/automata/automaton.h"

#include "base/text.h"
#include "distribute/backends.h"
#include "kinds/automata/editing/edit.h"
#include "kinds/automata/objects/apgcode.h"

#include <map>
#include <unordered_map>

namespace tessera {
namespace {

constexpr Index kUsualSteps = Index{1} << 17;
/// In cells visited: some seconds' worth.
constexpr double kUsualEffort = 4e8;
constexpr Index kMostCells = Index{1} << 24;
/// apgsearch looks for no longer period of growth.
constexpr Index kLongestGrowthPeriod = 4799;

/// Runs a pattern a generation at a time, until its shape or the rise of its population repeats.
class Observer {
public:
    Observer(const Automaton& model, std::unique_ptr<Simulation> copy,
             const Identifiable::Question& question)
        : model_(model), simulation_(std::move(copy)), question_(question),
          isHistory_(model.rule()->meaning == StateMeaning::History) {}

    Identity run() {
        const auto* twoState = std::get_if<TwoStateRule>(&model_.rule()->dynamics);
        const Index rulePhases = twoState != nullptr ? std::ssize(twoState->phases) : 1;
        std::unordered_map<std::uint64_t, Index> seenAt;
        for (Phase phase = look();; phase = next()) {
            boxes_.push_back(phase.bounds);
            populations_.push_back(std::ssize(phase.cells));
            const auto [seen, isNew] =
                seenAt.try_emplace(phase.shapeHash() + steps_ % rulePhases, steps_);
            if (!isNew) {
                return ofCycle(std::move(phase), seen->second);
            }
            const bool isLast = shareDone() >= 1;
            if (isLast || std::has_single_bit(static_cast<std::uint64_t>(steps_))) {
                if (Identity trend = ofPopulation();
                    isLast || trend.kind != Identity::Kind::Unknown) {
                    return trend;
                }
            }
        }
    }

private:
    double shareDone() const {
        return question_.steps ? shareOf(steps_, *question_.steps)
                               : std::max(shareOf(steps_, kUsualSteps), effort_ / kUsualEffort);
    }

    Phase look() {
        const auto& grid = simulation_->expect<GridSimulation>();
        Phase phase = Phase::of(grid, isHistory_);
        // Reading a word of cells costs about as much as listing a live one.
        effort_ += static_cast<double>(phase.cells.size()) + grid.stateBytes() / sizeof(CellWord);
        return phase;
    }

    Phase next() {
        if (question_.progress && question_.progress(std::min(1.0, shareDone()))) {
            throw Cancelled();
        }
        simulation_->advance(1);
        ++steps_;
        return look();
    }

    bool hasCode() const { return isHistory_ || model_.rule()->stateCount() == 2; }

    /// The present phase has the shape of an earlier one. This goes round once more.
    Identity ofCycle(Phase phase, Index first) {
        Identity identity{.steps = steps_,
                          .settlesAfter = first,
                          .period = steps_ - first,
                          .displacement = phase.bounds.origin() - boxes_[first].origin(),
                          .leastPopulation = populations_.back()};
        if (std::all_of(populations_.begin() + first, populations_.end(), std::logical_not())) {
            return {.kind = Identity::Kind::Empty, .steps = steps_, .settlesAfter = first};
        }
        const bool moves = identity.displacement != Point{};
        const Identity::Kind resting =
            identity.period == 1 ? Identity::Kind::StillLife : Identity::Kind::Oscillator;
        identity.kind = moves ? Identity::Kind::Spaceship : resting;
        ShapeCode code;
        bool feelsEdges = false;
        // For each cell that lives, whether it changes. Only an oscillator needs them.
        std::map<std::pair<Index, Index>, bool> changes;
        std::ranges::sort(phase.cells);
        for (Index turn = 0; turn < identity.period; ++turn) {
            code.add(phase);
            note(phase, identity);
            feelsEdges =
                feelsEdges || !model_.grid().bounds().contains(phase.bounds.grown(model_.radius()));
            Phase after = next();
            std::ranges::sort(after.cells);
            const std::vector<std::pair<Index, Index>> changed = changedBetween(phase, after);
            identity.heat += shareOf(std::ssize(changed), identity.period);
            for (const auto& cell : moves ? decltype(changed)() : changed) {
                changes[cell] = true;
            }
            phase = std::move(after);
        }
        const auto changing = std::ssize(changes);
        for (const Phase::Cell& cell : phase.cells) {
            changes.try_emplace({cell.y, cell.x}, false);
        }
        identity.volatility = moves ? 1 : shareOf(changing, std::ssize(changes));
        identity.apgcode = hasCode() && !feelsEdges ? code.apgcode(identity) : "";
        return identity;
    }

    void note(const Phase& phase, Identity& identity) const {
        identity.leastPopulation = std::min(identity.leastPopulation, std::ssize(phase.cells));
        identity.mostPopulation = std::max(identity.mostPopulation, std::ssize(phase.cells));
        const Point travelled{identity.displacement.x * steps_ / identity.period,
                              identity.displacement.y * steps_ / identity.period};
        identity.envelope = identity.envelope.united(phase.bounds.moved(Point{} - travelled));
    }

    /// The rows and columns of the cells that differ between two sorted phases.
    static std::vector<std::pair<Index, Index>> changedBetween(const Phase& one,
                                                               const Phase& other) {
        std::vector<Phase::Cell> different;
        std::ranges::set_symmetric_difference(one.cells, other.cells,
                                              std::back_inserter(different));
        std::vector<std::pair<Index, Index>> places;
        for (const Phase::Cell& cell : different) {
            if (places.empty() || places.back() != std::pair(cell.y, cell.x)) {
                places.emplace_back(cell.y, cell.x);
            }
        }
        return places;
    }

    /// Looks at the later half of the run, once anything that was aimed at the pattern's own
    /// parts has had time to arrive.
    Identity ofPopulation() const {
        constexpr Index kLeastSteps = 4096;
        const Region& start = boxes_.front();
        const bool spreads = !boxes_[steps_ / 2].grown(steps_ / 1024).contains(boxes_.back());
        if (!spreads || !model_.grid().grows() ||
            steps_ < std::max(kLeastSteps, 16 * std::max(start.width(), start.height()))) {
            return {.steps = steps_};
        }
        for (Index period = 1; period <= std::min(kLongestGrowthPeriod, steps_ / 8); ++period) {
            const auto rise = [&](Index to) {
                return populations_[to] - populations_[to - period];
            };
            Index from = steps_ - 2 * period;
            while (from >= 0 && rise(from + 2 * period) == rise(from + period)) {
                --from;
            }
            if (from < steps_ / 2) {
                return ofTrend(from + 1, period);
            }
        }
        return {.steps = steps_};
    }

    Identity ofTrend(Index first, Index period) const {
        const auto steady = std::span(populations_).last(3 * period + 1);
        if (std::ranges::equal(steady.first(period), steady.subspan(period, period))) {
            return {.kind = Identity::Kind::Scattering,
                    .steps = steps_,
                    .settlesAfter = first,
                    .period = period};
        }
        if (steady.back() < steady.front()) {
            return {.steps = steps_};
        }
        const Region& now = boxes_.back();
        const Index periods = steps_ / 2 / period;
        const Region& then = boxes_[steps_ - periods * period];
        const auto faster = [&](Index back, Index front) {
            return std::llround(shareOf(std::abs(back) > std::abs(front) ? back : front, periods));
        };
        return {.kind = Identity::Kind::LinearGrowth,
                .steps = steps_,
                .settlesAfter = first,
                .period = period,
                .displacement = {faster(now.left - then.left, now.right - then.right),
                                 faster(now.top - then.top, now.bottom - then.bottom)},
                .apgcode = hasCode() ? growthCode(steady, period) : ""};
    }

    const Automaton& model_;
    std::unique_ptr<Simulation> simulation_;
    const Identifiable::Question& question_;
    bool isHistory_;
    Index steps_ = 0;
    double effort_ = 0;
    /// Both for each generation so far.
    std::vector<Region> boxes_;
    std::vector<Index> populations_;
};

} // namespace

Identity Automaton::identify(const Simulation& simulation, const Question& question) const {
    const auto& grid = simulation.expect<GridSimulation>();
    const auto requireFew = [](double population) {
        if (population > kMostCells) {
            throw InputError("there are too many live cells to identify: the limit is " +
                             formatCount(kMostCells));
        }
    };
    if (!question.selection) {
        requireFew(numberIn(grid.values().at("population")).value_or(0));
        if (!Lens{}.reaches(grid.reach())) {
            throw InputError("the pattern is too wide to identify whole: select a part");
        }
    }
    const Clipping cells = [&] {
        const LensScope scope(grid, question.lens);
        scope.requireCells(question.lens);
        return Clipping(grid,
                        question.selection ? *question.selection : Lens{}.covering(grid.reach()));
    }();
    double population = 0;
    for (const Bitmap& piece : cells.pieces()) {
        population += static_cast<double>(piece.population());
    }
    requireFew(population);
    const std::shared_ptr<const Automaton> apart =
        on(question.selection && rule_->keepsEmptySpaceEmpty()
               ? Grid{Region::centred({1, 1}), Edges::Open}
               : grid_);
    return Observer(*apart, apart->scratchCopyOf(cells, grid.generation()), question).run();
}

} // namespace tessera
