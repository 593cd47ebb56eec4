#include "cli/run_output.h"
#include "cli/terminal.h"
#include "device/early_start.h"
#include "distribute/auto_choice.h"
#include "distribute/backends.h"
#include "model/alarm.h"

#include <fmt/format.h>

namespace tessera {
namespace {

constexpr Index kUsualSteps = 100;

struct RunOptions {
    ModelOptions model;
    ExecutionOptions execution;
    OutputOptions output;
    std::optional<BigCount> steps;
    std::optional<BigCount> until;
    bool json = false;
};

/// Nothing for a model that runs to its own end.
std::optional<BigCount> stepsAskedFor(const RunOptions& options, const Scenario& scenario) {
    if (options.steps && options.until) {
        throw InputError("choose either --steps or --until");
    }
    if (options.until && *options.until < scenario.generation) {
        throw InputError("--until: the file is already at generation " +
                         formatCount(scenario.generation));
    }
    if (options.until) {
        return *options.until - scenario.generation;
    }
    return options.steps || !scenario.model->traits().hasEvenSteps() ? options.steps
                                                                     : BigCount(kUsualSteps);
}

struct Interruption : Error {
    explicit Interruption(const BigCount& reached)
        : Error("interrupted at generation " + formatCount(reached)), generation(reached) {}

    BigCount generation;
};

/// A simulation on its way through its steps.
class Run {
public:
    Run(RunHost& host, const RunOptions& options, const Scenario& scenario)
        : asked_(stepsAskedFor(options, scenario)),
          steps_(asked_.value_or(std::numeric_limits<Index>::max())),
          simulation_(host.instantiate(*scenario.model, options.execution, roughSteps())),
          net_({options.output.checkpoint, !options.output.every, nameOf(options.model)}, scenario),
          output_(net_, options.output, scenario, roughSteps()),
          promoter_(scenario.model, restartOf(scenario)) {}

    Simulation& simulation() { return *simulation_; }
    SafetyNet& net() { return net_; }

    /// Makes the steps, or as many as come before the model's own stop, and writes the outputs.
    void complete(RunCosts& costs) {
        const auto write = [&](const std::function<void()>& action) {
            const ScopedTimer timer(costs.output);
            action();
        };
        write([&] { output_.reached(*simulation_, 0); });
        for (Stop stop = Stop::Finished; costs.steps < steps_ && stop != Stop::ByModel;) {
            if (stopRequested()) {
                throw Interruption(simulation_->generation());
            }
            promoter_.consider(simulation_, (steps_ - costs.steps).clamped());
            const Advance made = advance(costs.steps);
            costs.steps = costs.steps + made.steps;
            stop = made.stop;
            write([&] {
                if (made.steps > 0 && stop == Stop::Finished) {
                    output_.reached(*simulation_, costs.steps);
                }
                if (!stopRequested() && !simulation_->isMidStep()) {
                    net_.tend(*simulation_);
                }
            });
        }
        bar_.clear();
        write([&] { output_.finish(*simulation_, costs.steps); });
    }

private:
    std::optional<Index> roughSteps() const {
        return asked_ ? std::optional(asked_->clamped()) : std::nullopt;
    }

    static std::string nameOf(const ModelOptions& options) {
        return options.source ? std::filesystem::path(*options.source).stem().string() : "soup";
    }

    /// Only a model with long steps needs one, and a pattern is too large to hold on to.
    static Promoter::Restart restartOf(const Scenario& scenario) {
        if (!scenario.model->traits().hasLongSteps) {
            return {};
        }
        return [scenario](Simulation& again) { scenario.applyTo(again); };
    }

    /// Up to the next output, or until something else is due.
    Advance advance(const BigCount& done) try {
        Simulation& simulation = *simulation_;
        const Interrupt isDue = betweenPasses(simulation, [&] { return net_.isDue(); });
        Advance made =
            promoter_.advance(simulation_, output_.stepsToNext(done, steps_ - done),
                              [&, start = simulation.generation() - done] {
                                  bar_.show(shareOf(simulation.generation() - start, steps_));
                                  return stopRequested() || isDue();
                              });
        noteIfSpoilt(false);
        return made;
    } catch (const BlowUpError& error) {
        if (error.step) {
            net_.noteSpoilt(*error.step - 1);
        }
        throw;
    } catch (const InputError&) {
        noteIfSpoilt(false);
        throw;
    } catch (...) {
        noteIfSpoilt(true);
        throw;
    }

    void noteIfSpoilt(bool failed) {
        if (failed || simulation_->isMidStep()) {
            net_.noteSpoilt(simulation_->generation());
        }
    }

    std::optional<BigCount> asked_;
    BigCount steps_;
    std::unique_ptr<Simulation> simulation_;
    SafetyNet net_;
    RunOutput output_;
    Promoter promoter_;
    ProgressBar bar_;
};

std::string withSequel(const std::exception& error, const SafetyNet::Salvage& salvage) {
    std::string message = causeOf(error);
    const auto* interruption = dynamic_cast<const Interruption*>(&error);
    if (interruption != nullptr && !salvage.path.empty() &&
        interruption->generation == salvage.generation) {
        return message + ", which is saved in " + salvage.path.string();
    }
    // A message that points into a text ends in the lines that it shows.
    const char* gap = message.find('\n') == std::string::npos ? ". " : "\n";
    if (!salvage.problem.empty()) {
        message += fmt::format("{}The last state is lost: {}", gap, salvage.problem);
    }
    if (!salvage.path.empty()) {
        message += fmt::format("{}{} state is saved in {}, at generation {}", gap,
                               salvage.problem.empty() ? "The last" : "An earlier",
                               salvage.path.string(), formatCount(salvage.generation));
    }
    return message;
}

void run(RunHost& host, RunOptions options) {
    const Stopwatch total;
    const EarlyStart start;
    RunCosts costs;
    options.output.requireApartFrom(options.model);
    Scenario scenario = loadScenario(options.model, host.loading());
    costs.fill = total.seconds();
    std::for_each(scenario.warnings.begin(), scenario.warnings.end(), printWarning);
    if (options.output.onePeriod && (options.steps || options.until)) {
        throw InputError("--one-period sets the steps itself: leave out --steps and --until");
    }
    options.output.planCamera(scenario);
    if (options.output.onePeriod) {
        options.steps = options.output.recording.generations();
    }
    Run run(host, options, scenario);
    {
        const ScopedTimer timer(costs.fill);
        scenario.applyTo(run.simulation());
        // A pattern can be as large as the grid.
        scenario = {.model = scenario.model};
    }

    catchStopSignals();
    const Alarm alarm([](double) { return stopRequested(); });
    try {
        run.complete(costs);
        costs.total = total.seconds();
        costs.team = host.report();
        (options.json ? printRunJson : printRunText)(*scenario.model, run.simulation(), costs);
    } catch (const InputError& error) {
        throw InputError(withSequel(error, run.net().salvage(run.simulation())));
    } catch (const DeviceError& error) {
        throw Error(withSequel(error, run.net().salvageWithoutDevice()));
    } catch (const std::exception& error) {
        throw Error(withSequel(error, run.net().salvage(run.simulation())));
    }
}

} // namespace

std::unique_ptr<Simulation> RunHost::instantiate(const Model& model,
                                                 const ExecutionOptions& options,
                                                 std::optional<Index> steps) {
    if (options.backend) {
        return model.instantiate(options.execution());
    }
    std::vector<std::string> notices;
    auto simulation =
        instantiateOrFallBack(model, automaticStart(model, options.settings, steps), notices);
    std::for_each(notices.begin(), notices.end(), printWarning);
    return simulation;
}

Identity identityOf(const Scenario& scenario, std::optional<Index> steps) {
    const auto* model = scenario.model->as<Identifiable>();
    if (model == nullptr) {
        throw InputError(fmt::format("only a pattern has a period, and this is {}",
                                     scenario.model->kind().facts().noun));
    }
    std::vector<std::string> notices;
    const auto simulation = instantiateOrFallBack(*scenario.model, {}, notices);
    scenario.applyTo(*simulation);
    ProgressBar bar;
    return model->identify(*simulation, {.steps = steps, .progress = [&](double share) {
                                             bar.show(share);
                                             return false;
                                         }});
}

void addRunCommand(RunHost& host, Command program) {
    const auto owner = std::make_shared<RunOptions>();
    RunOptions& options = *owner;
    Command command =
        program.subcommand("run", "Run a pattern, a soup or a model, and report the result",
                           [&host, owner] { run(host, *owner); });
    command.modelOptions(options.model);
    command.option(
        "--steps", "N",
        "Generations to advance (default 100, or until a membrane system or a program ends)",
        [&](const std::string& text) { options.steps = parseGeneration(text); });
    command.option("--until", "GENERATION", "The generation to stop at, instead of --steps",
                   [&](const std::string& text) { options.until = parseGeneration(text); });
    command.executionOptions(options.execution);
    command.noSkipFlag(options.execution.settings);
    host.declare(command, options.execution.settings);
    options.output.declare(command);
    command.flag("--json", options.json, "Print one JSON object");
}

} // namespace tessera
