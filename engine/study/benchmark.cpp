#include "study/benchmark.h"

#include "base/stopwatch.h"
#include "device/early_start.h"
#include "device/host/processor.h"
#include "distribute/backends.h"
#include "distribute/teams/workers.h"
#include "model/alarm.h"
#include "model/capabilities.h"

#include <cmath>

namespace tessera {
namespace {

/// The largest difference, as a share of the largest number in its variable, or of 1.
double differenceOf(const Results& ones, const Results& others) {
    const auto length = std::ranges::size;
    if (ones.empty() || !std::ranges::equal(ones, others, {}, length, length)) {
        return HUGE_VAL;
    }
    double most = 0;
    for (std::size_t variable = 0; variable < ones.size(); ++variable) {
        // Rounding is all that there is of a residual, so small numbers get the tolerance of 1.
        double largest = 1;
        for (const double one : ones[variable]) {
            largest = std::isfinite(one) ? std::max(largest, std::abs(one)) : largest;
        }
        for (std::size_t index = 0; index < ones[variable].size(); ++index) {
            const double one = ones[variable][index];
            const double other = others[variable][index];
            if (one != other && !(std::isnan(one) && std::isnan(other))) {
                most = std::isfinite(one - other) ? std::max(most, std::abs(one - other) / largest)
                                                  : HUGE_VAL;
            }
        }
    }
    return most;
}

class Comparison {
public:
    Comparison(const Scenario& scenario, const BenchmarkSettings& settings,
               const Progress& progress)
        : scenario_(scenario), settings_(settings), progress_(progress),
          size_(scenario.model->sides()),
          steps_(settings.steps.value_or(scenario.model->traits().benchmarkSteps)) {}

    std::vector<Trial> run() {
        const EarlyStart start(EarlyStart::kNever);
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
    /// Whether a trial makes only as many steps as the patience allows.
    bool isCutShort(const Trial& trial) const {
        return trial.execution.backend == Backend::Reference && !settings_.brief;
    }

    Execution pinned(const Execution& execution) const {
        return onCommonAlgorithm(*scenario_.model, settings_, execution);
    }

    void attempt(Trial& trial) {
        try {
            if (isCutShort(trial)) {
                timeReference(trial);
            } else {
                timeFast(trial);
            }
        } catch (const Cancelled&) {
            throw;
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

    Index stepsMadeBy(const Simulation& simulation) const {
        return (simulation.generation() - scenario_.generation).clamped();
    }

    /// Our own interrupts throw, so only an Alarm can stop it short.
    static Stop advanceWhole(Simulation& simulation, Index steps, const Interrupt& listen) {
        const Stop stop = simulation.advance(steps, listen).stop;
        return stop == Stop::Interrupted ? throw Cancelled() : stop;
    }

    /// Doubles the steps until they take long enough to time, which also warms the backend up.
    Index briefSteps(Simulation& simulation, const Interrupt& listen) const {
        constexpr double kLongEnough = 0.02;
        constexpr double kTooLong = 1;
        // An algorithm that skips time may never take long.
        constexpr Index kMostSteps = Index{1} << 60;
        const Traits& traits = scenario_.model->traits();
        // Fewer steps than a round would leave the passes of some backends unused.
        const Index round = traits.round;
        const bool canYield =
            traits.passesYield && simulation.execution().backend != Backend::Reference;
        for (Index steps = 1;; steps = std::max(round, 2 * steps)) {
            const double before = simulation.timings().stepping();
            const Stop stop = advanceWhole(simulation, steps, listen);
            const double seconds = simulation.timings().stepping() - before;
            const bool isEnough =
                steps >= round ? seconds > kLongEnough
                               : !canYield && seconds * static_cast<double>(round) > kTooLong;
            if (isEnough || stop != Stop::Finished || steps > kMostSteps) {
                return traits.hasEvenSteps() ? steps : stepsMadeBy(simulation);
            }
        }
    }

    void warmUp(Simulation& simulation, const Interrupt& listen) {
        if (settings_.brief && witness_ == nullptr) {
            steps_ = briefSteps(simulation, listen);
        } else if (!scenario_.model->traits().hasLongSteps) {
            // The first passes touch memory and load kernels. A long step may be all of it.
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
            scenario_.model->instantiate(pinned(trial.execution), listen);
        scenario_.applyTo(*simulation, listen);
        warmUp(*simulation, listen);
        const bool tunes =
            !settings_.brief || settings_.alwaysTunes || trial.execution.backend == Backend::Hybrid;
        // Each way that is tried may have to be compiled.
        const double patience = tunes ? 6 * settings_.patience : 0;
        for (const Stopwatch tuning;
             simulation->isTuning() && !simulation->hasStopped() && tuning.seconds() < patience;) {
            // A soup may die down, and the split must suit the steps that are timed.
            simulation->clear();
            scenario_.applyTo(*simulation, listen);
            simulation->advance(steps_, listen);
        }

        std::vector<double> stepping;
        std::vector<double> halos;
        std::vector<double> transfers;
        std::vector<double> filling;
        const Stopwatch spent;
        do {
            simulation->clear();
            const double transferred = simulation->timings().transfer;
            const Stopwatch fill;
            scenario_.applyTo(*simulation, listen);
            filling.push_back(fill.seconds());
            const Timings before = simulation->timings();
            const Work workBefore = simulation->work();
            advanceWhole(*simulation, steps_, [&] {
                const double share = shareOf(stepsMadeBy(*simulation), steps_);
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
        trial.steps = stepsMadeBy(*simulation);
        trial.timedSize = size_;
        trial.depth = simulation->preferredSteps();
        trial.seconds = median(stepping);
        trial.haloSeconds = median(halos);
        trial.transferSeconds = median(transfers);
        trial.fillSeconds = median(filling);
        trial.spread = trial.seconds > 0 ? (*most - *least) / trial.seconds : 0;
        verify(trial, *simulation);
    }

    /// Times `reference`, on a smaller problem if need be, for only as long as the patience allows.
    void timeReference(Trial& trial) {
        report(0);
        const auto* resizable = scenario_.model->as<Resizable>();
        const Execution fast = witness_ != nullptr ? pinned(witness_->execution) : trial.execution;
        const Stopwatch fill;
        const Scenario small =
            resizable != nullptr ? resizable->reduced(scenario_, fast) : scenario_;
        const std::unique_ptr<Simulation> simulation = small.start(trial.execution);
        trial.fillSeconds = fill.seconds();
        trial.timedSize = small.model->sides();
        stepReference(*simulation, trial);
        if (trial.steps == steps_ && small.model == scenario_.model) {
            return verify(trial, *simulation);
        }
        if (witness_ == nullptr) {
            return;
        }
        if (const auto agrees = resizable != nullptr
                                    ? resizable->agreesOnLightCones(scenario_, fast)
                                    : std::nullopt) {
            return conclude(trial, *agrees ? Check::LightCones : Check::Failed);
        }
        if (scenario_.model->traits().roundingGrows) {
            return compareFirstSteps(trial);
        }
        const std::unique_ptr<Simulation> other =
            small.start(pinned({rowOf(fast.backend).isDevice ? fast.backend : Backend::OpenMp}));
        other->advance(trial.steps);
        conclude(trial, other->checksum() == simulation->checksum()
                            ? Check::Checksum
                            : checkRounded(other->roundedResults(), simulation->roundedResults()));
    }

    void stepReference(Simulation& simulation, Trial& trial) const {
        const Interrupt listen = [&] {
            report(std::max(shareOf(trial.steps, steps_), trial.seconds / settings_.patience));
            return false;
        };
        const Alarm alarm([this](double seconds) { return seconds > 2 * settings_.patience; });
        do {
            trial.steps += simulation.advance(1, listen).steps.clamped();
            trial.seconds = simulation.timings().stepping();
            listen();
            if (simulation.isMidStep()) {
                throw Error("a step takes longer than the patience allows");
            }
        } while (trial.steps < steps_ && trial.seconds < settings_.patience &&
                 !simulation.hasStopped());
        trial.work = simulation.work();
    }

    /// Checks a trial that has made every step against the first such trial.
    void verify(Trial& trial, const Simulation& simulation) {
        trial.checksum = simulation.checksum();
        if (witness_ == nullptr) {
            witnessResults_ = simulation.roundedResults();
            witness_ = &trial;
        } else if (scenario_.model->traits().roundingGrows &&
                   trial.checksum != witness_->checksum) {
            compareFirstSteps(trial);
        } else {
            conclude(trial, trial.checksum == witness_->checksum
                                ? Check::Checksum
                                : checkRounded(witnessResults_, simulation.roundedResults()));
        }
    }

    /// Chaos makes anything of a difference, given time.
    void compareFirstSteps(Trial& trial) {
        constexpr double kTolerance = 1e-4;
        const auto resultsOn = [&](const Execution& execution) {
            const std::unique_ptr<Simulation> simulation = scenario_.start(pinned(execution));
            simulation->advance(1);
            return simulation->roundedResults();
        };
        trial.difference = differenceOf(resultsOn(witness_->execution), resultsOn(trial.execution));
        conclude(trial, trial.difference <= kTolerance ? Check::Tolerance : Check::Failed);
    }

    void conclude(Trial& trial, Check check) {
        trial.check = check;
        witness_->check = witness_->check == Check::None ? check : witness_->check;
    }

    const Scenario& scenario_;
    const BenchmarkSettings& settings_;
    const Progress& progress_;
    std::vector<Index> size_;
    Index steps_;
    int finished_ = 0;
    Trial* witness_ = nullptr;
    Results witnessResults_;
};

} // namespace

Execution onCommonAlgorithm(const Model& model, const BenchmarkSettings& settings,
                            Execution execution) {
    const std::vector<std::string> all = model.algorithms();
    const auto suitsAll = [&](const std::string& algorithm) {
        return std::ranges::all_of(settings.executions, [&](const Execution& each) {
            return model.obstacleTo(algorithm, each.backend).empty();
        });
    };
    if (execution.algorithm.empty() && model.traits().hasEvenSteps()) {
        const auto found = std::find_if(std::find(all.rbegin(), all.rend(), settings.algorithm),
                                        all.rend(), suitsAll);
        execution.algorithm = found != all.rend() ? *found : all.front();
    }
    return execution;
}

Check checkRounded(const Results& ones, const Results& others) {
    return differenceOf(ones, others) <= 1e-6 ? Check::Tolerance : Check::Failed;
}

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
