#include "study/benchmark.h"

#include "base/errors.h"
#include "base/stopwatch.h"
#include "base/text.h"
#include "device/host/processor.h"
#include "distribute/backends/backends.h"
#include "distribute/workers.h"
#include "kinds/arrays/array_model.h"
#include "kinds/arrays/array_results.h"
#include "kinds/automata/light_cone.h"
#include "kinds/stencils/field_scenario.h"
#include <cmath>

namespace tessera {
namespace {

/// `reference` takes about a second for one step of this many cells a side, at a radius of 1.
constexpr Index kReferenceSide = 8192;

/// Unwinds a benchmark that its caller has cancelled.
struct Cancelled : std::exception {};

/// The same for fields, whose formulas it walks.
constexpr double kReferenceFieldCells = 1 << 16;

Index stepsFor(const Model& model) {
    if (!model.hasGrid()) {
        // Most halt before.
        return model.arrays() != nullptr ? 100'000 : 10'000;
    }
    if (const FieldModel* fields = model.fields()) {
        constexpr Index kFieldRound = 24;
        constexpr double kBytes = 2e9;
        return kFieldRound * static_cast<Index>(std::clamp(
                                 kBytes / fields->schema().stateBytes() / kFieldRound, 1.0, 40.0));
    }
    // Wide neighbourhoods and many states cost far more than Life.
    const double updates = model.radius() > 1 || model.states().size() > 2 ? 2e9 : 3e10;
    // A multiple of every backend's preferred steps.
    constexpr Index kRound = 48;
    return kRound * static_cast<Index>(std::clamp(
                        updates / model.grid().extent.size().area() / kRound, 1.0, 100.0));
}

class Comparison {
public:
    Comparison(const Scenario& scenario, const BenchmarkSettings& settings,
               const Progress& progress)
        : scenario_(scenario), settings_(settings), progress_(progress),
          size_(scenario.model->sides()),
          steps_(settings.steps.value_or(stepsFor(*scenario.model))) {}

    std::vector<Trial> run() {
        std::vector<Trial> trials;
        trials.reserve(settings_.executions.size());
        for (const Execution& execution : settings_.executions) {
            trials.push_back({.execution = resolved(execution), .size = size_});
            if (execution.backend == Backend::Mpi) {
                trials.back().execution.cluster.ranks = rankCountOf(execution.cluster);
            }
        }
        // `reference` goes last, as it may need another backend to be checked against.
        for (const bool reference : {false, true}) {
            for (Trial& trial : trials) {
                if (isCutShort(trial) == reference) {
                    attempt(trial);
                    ++finished_;
                }
            }
        }
        return trials;
    }

private:
    /// Whether it makes only as many steps as the patience allows.
    bool isCutShort(const Trial& trial) const {
        return trial.execution.backend == Backend::Reference && !settings_.brief;
    }

    void attempt(Trial& trial) {
        try {
            if (isCutShort(trial) && !scenario_.model->hasStates()) {
                timeReferenceModel(trial);
                return;
            }
            if (isCutShort(trial)) {
                timeReference(trial);
            } else {
                timeFast(trial);
            }
            verify(trial);
        } catch (const Error& error) {
            trial = {.execution = trial.execution,
                     .size = size_,
                     .problem = error.what(),
                     .badInput = dynamic_cast<const InputError*>(&error) != nullptr};
        }
    }

    void report(double shareOfTrial) const {
        const auto trials = static_cast<double>(settings_.executions.size());
        if (progress_ && progress_((finished_ + std::min(shareOfTrial, 1.0)) / trials)) {
            throw Cancelled();
        }
    }

    /// Doubles the steps until they take long enough to time, which also warms the backend up.
    Index briefSteps(Simulation& simulation, const Interrupt& listen) const {
        constexpr double kLongEnough = 0.02;
        constexpr double kTooLong = 1;
        const Model& model = *scenario_.model;
        // Fewer steps than a round would leave the passes of some backends unused.
        const Index round = model.hasStates() ? 48 : (model.hasGrid() ? 24 : 1);
        const bool canYield =
            model.hasStates() && simulation.execution().backend != Backend::Reference;
        for (Index steps = 1;; steps = std::max(round, 2 * steps)) {
            const double before = simulation.timings().stepping();
            const Stop stop = simulation.advance(steps, listen).stop;
            const double seconds = simulation.timings().stepping() - before;
            const bool isEnough =
                steps >= round ? seconds > kLongEnough
                               : !canYield && seconds * static_cast<double>(round) > kTooLong;
            if (isEnough || stop != Stop::Finished) {
                return model.hasGrid() ? steps : simulation.generation() - scenario_.generation;
            }
        }
    }

    void warmUp(Simulation& simulation, const Interrupt& listen) {
        if (settings_.brief && witness_ == nullptr) {
            steps_ = briefSteps(simulation, listen);
        } else if (simulation.arrays() == nullptr) {
            // The first passes touch memory and load kernels. An array program's may be all of it.
            simulation.advance(std::min(steps_, 2 * simulation.preferredSteps()), listen);
        }
    }

    void timeFast(Trial& trial) {
        report(0);
        const Interrupt listen = [&] {
            report(0);
            return false;
        };
        const std::unique_ptr<Simulation> simulation =
            instantiateOn(*scenario_.model, trial.execution, listen);
        scenario_.applyTo(*simulation, listen);
        warmUp(*simulation, listen);
        // Fields compile each way that they try.
        const bool tunes = !settings_.brief || trial.execution.backend == Backend::Hybrid;
        const double patience =
            tunes ? (simulation->fields() != nullptr ? 6 : 2) * settings_.patience : 0;
        for (const Stopwatch tuning;
             simulation->isTuning() && !simulation->hasStopped() && tuning.seconds() < patience;) {
            // A soup may die down, and the split must suit the steps that are timed.
            if (GridSimulation* grid = simulation->grid()) {
                grid->fill(grid->extent(), {.density = 0});
                scenario_.applyTo(*simulation, listen);
            }
            simulation->advance(steps_, listen);
        }

        std::vector<double> stepping;
        std::vector<double> halos;
        std::vector<double> transfers;
        std::vector<double> filling;
        const Stopwatch spent;
        do {
            if (GridSimulation* grid = simulation->grid()) {
                grid->fill(grid->extent(), {.density = 0});
            }
            const double transferred = simulation->timings().transfer;
            const Stopwatch fill;
            scenario_.applyTo(*simulation, listen);
            filling.push_back(fill.seconds());
            const Timings before = simulation->timings();
            const Work workBefore = simulation->work();
            simulation->advance(steps_, [&] {
                const double share =
                    shareOf(simulation->generation() - scenario_.generation, steps_);
                report((static_cast<double>(stepping.size()) + share) /
                       static_cast<double>(settings_.repeats));
                return false;
            });
            stepping.push_back(simulation->timings().stepping() - before.stepping());
            halos.push_back(simulation->timings().halo - before.halo);
            transfers.push_back(simulation->timings().transfer - transferred);
            trial.work = simulation->work() - workBefore;
        } while (std::ssize(stepping) < settings_.repeats && spent.seconds() < settings_.patience);

        const auto [least, most] = std::minmax_element(stepping.begin(), stepping.end());
        trial.steps = simulation->generation() - scenario_.generation;
        trial.timedSize = size_;
        trial.seconds = median(stepping);
        trial.haloSeconds = median(halos);
        trial.transferSeconds = median(transfers);
        trial.fillSeconds = median(filling);
        trial.spread = trial.seconds > 0 ? (*most - *least) / trial.seconds : 0;
        trial.checksum = simulation->checksum();
        latestResults_ = roundedResultsOf(*simulation);
    }

    /// The whole grid, or the middle of one that is too large.
    std::unique_ptr<Simulation> startReference(const Execution& execution) const {
        const Index side = 3 * kReferenceSide / (2 * scenario_.model->radius() + 1);
        if (scenario_.model->grid().extent.size().area() <= Size{side, side}.area()) {
            return scenario_.start(execution);
        }
        const Region& extent = scenario_.model->grid().extent;
        const Grid part{Region::at(extent.centre(), {}).grown(side / 2).intersected(extent)};
        auto simulation = scenario_.model->on(part)->instantiate(execution);
        const auto whole = scenario_.start(witness_ != nullptr ? witness_->execution : execution);
        simulation->grid()->write(whole->grid()->read(part.extent));
        return simulation;
    }

    void timeReference(Trial& trial) const {
        report(0);
        const Stopwatch fill;
        const std::unique_ptr<Simulation> simulation = startReference(trial.execution);
        trial.fillSeconds = fill.seconds();
        const bool whole = simulation->grid()->bounds() == scenario_.model->grid().bounds();
        const Size timed = simulation->grid()->extent().size();
        trial.timedSize = whole ? size_ : std::vector{timed.width, timed.height};
        stepReference(*simulation, trial);
        if (trial.steps == steps_ && whole) {
            trial.checksum = simulation->checksum();
        }
    }

    void stepReference(Simulation& simulation, Trial& trial) const {
        const Interrupt listen = [&, spent = Stopwatch()] {
            report(std::max(shareOf(trial.steps, steps_), trial.seconds / settings_.patience));
            return simulation.isMidStep() && spent.seconds() > 2 * settings_.patience;
        };
        do {
            trial.steps += simulation.advance(1, listen).steps;
            trial.seconds = simulation.timings().stepping();
            if (simulation.isMidStep()) {
                throw Error("a step takes longer than the patience allows");
            }
            listen();
        } while (trial.steps < steps_ && trial.seconds < settings_.patience &&
                 !simulation.hasStopped());
        trial.work = simulation.work();
    }

    /// Fields go on a smaller grid if need be.
    Scenario scenarioForReference() const {
        const FieldModel* model = scenario_.model->fields();
        if (model == nullptr) {
            return scenario_;
        }
        const double shrunk =
            std::pow(kReferenceFieldCells / static_cast<double>(model->schema().grid.cells()),
                     1.0 / model->schema().dimensions);
        std::vector<Index> sides = size_;
        for (Index& side : sides) {
            side = std::clamp<Index>(std::llround(shrunk * static_cast<double>(side)), 1, side);
        }
        return sides == size_ ? scenario_ : resizedScenario(*model, sides);
    }

    /// The first backend then makes the same steps.
    void timeReferenceModel(Trial& trial) {
        report(0);
        const Scenario small = scenarioForReference();
        trial.timedSize = small.model->sides();
        const std::unique_ptr<Simulation> simulation = small.start(trial.execution);
        stepReference(*simulation, trial);
        if (witness_ != nullptr) {
            const Backend backend = witness_->execution.backend;
            const std::unique_ptr<Simulation> other =
                small.start({rowOf(backend).isDevice ? backend : Backend::OpenMp});
            other->advance(trial.steps);
            trial.check = other->checksum() == simulation->checksum()
                              ? Check::Checksum
                              : mismatch(roundedResultsOf(*other), roundedResultsOf(*simulation));
        }
    }

    /// Nothing where every backend must give the same bits.
    std::optional<ArrayResults> roundedResultsOf(const Simulation& simulation) const {
        const ArrayModel* program = scenario_.model->arrays();
        return program != nullptr && program->hasProducts()
                   ? std::optional(ArrayResults(*simulation.arrays()))
                   : std::nullopt;
    }

    static Check mismatch(const std::optional<ArrayResults>& one,
                          const std::optional<ArrayResults>& other) {
        return one && other && one->isCloseTo(*other) ? Check::Tolerance : Check::Failed;
    }

    /// Every trial is held against the first that ran.
    void verify(Trial& trial) {
        if (witness_ == nullptr) {
            witness_ = trial.checksum ? &trial : nullptr;
            witnessResults_ = latestResults_;
            return;
        }
        const Check method = trial.checksum ? Check::Checksum : Check::LightCones;
        const bool agrees = trial.checksum ? trial.checksum == witness_->checksum
                                           : agreesOnLightCones(scenario_, witness_->execution);
        trial.check = agrees ? method : mismatch(witnessResults_, latestResults_);
        if (witness_->check == Check::None) {
            witness_->check = trial.check;
        }
    }

    const Scenario& scenario_;
    const BenchmarkSettings& settings_;
    const Progress& progress_;
    std::vector<Index> size_;
    Index steps_;
    int finished_ = 0;
    Trial* witness_ = nullptr;
    std::optional<ArrayResults> witnessResults_;
    std::optional<ArrayResults> latestResults_;
};

} // namespace

std::vector<Trial> compareBackends(const Scenario& scenario, const BenchmarkSettings& settings,
                                   const Progress& progress) {
    try {
        return Comparison(scenario, settings, progress).run();
    } catch (const Cancelled&) {
        return {};
    }
}

ScenarioOfSize ofAnySize(ModelOptions options) {
    return [options = std::move(options)](const std::vector<Index>& sides) {
        ModelOptions sized = options;
        sized.size = sides.empty() ? std::nullopt : std::optional(formatSides(sides));
        return loadScenario(sized);
    };
}

std::vector<Trial> sweepSizes(const ScenarioOfSize& scenario,
                              const std::vector<std::vector<Index>>& sizes,
                              const BenchmarkSettings& settings, const Progress& progress) {
    std::vector<Trial> trials;
    double done = 0;
    for (const std::vector<Index>& size : sizes) {
        const std::vector<Trial> more =
            compareBackends(scenario(size), settings, [&](double share) {
                return progress && progress((done + share) / static_cast<double>(sizes.size()));
            });
        if (more.empty()) {
            break;
        }
        trials.insert(trials.end(), more.begin(), more.end());
        ++done;
    }
    return trials;
}

std::vector<Execution> executionsFor(const std::vector<Backend>& backends, const Counts& counts,
                                     const Execution& base) {
    std::vector<Execution> executions;
    for (const Backend backend : backends) {
        Execution execution = base;
        execution.automatic = false;
        execution.backend = backend;
        const std::vector<int> none;
        const bool ranks = backend == Backend::Mpi;
        const std::vector<int>& sweep =
            ranks ? counts.ranks : (backend == Backend::OpenMp ? counts.threads : none);
        for (const int count : sweep) {
            (ranks ? execution.cluster.ranks : execution.threads) = count;
            executions.push_back(execution);
        }
        if (sweep.empty()) {
            executions.push_back(execution);
        }
    }
    return executions;
}

std::vector<Backend> availableBackends() {
    std::vector<Backend> backends;
    std::copy_if(kBackends.begin(), kBackends.end(), std::back_inserter(backends),
                 [](Backend backend) {
                     return rowOf(backend).home != Home::Workers && describe(backend).available;
                 });
    return backends;
}

double median(std::vector<double> values) {
    std::sort(values.begin(), values.end());
    return values.empty() ? 0 : (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

} // namespace tessera
