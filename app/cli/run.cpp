#include "backends/backends.h"
#include "cli/run_output.h"
#include "cli/run_report.h"
#include "cli/subcommands.h"
#include "cli/terminal.h"
#include "core/errors.h"
#include "core/text.h"

namespace tessera {
namespace {

constexpr Index kUsualSteps = 100;

struct RunOptions {
    ModelOptions model;
    ExecutionOptions execution;
    OutputOptions output;
    std::optional<Index> steps;
    bool json = false;
};

/// Along an endless side, as far as Life's fastest spaceships would get, within reason.
Region defaultShot(const Grid& grid, Index steps) {
    return grid.extent.grown(std::min<Index>(steps / 2 + 8, 4096)).intersected(grid.bounds());
}

/// Makes the steps, or as many as come before a signal or the model's own stop.
void evolve(Simulation& simulation, Index steps, RunOutput& output, RunCosts& costs) {
    const Index first = simulation.generation();
    ProgressBar bar;
    const Interrupt interrupt = [&] {
        bar.show(shareOf(simulation.generation() - first, steps));
        return stopRequested();
    };
    const auto write = [&] {
        const ScopedTimer timer(costs.output);
        output.reached(simulation, costs.steps);
    };
    write();
    while (costs.steps < steps && !interrupt()) {
        const Index batch = std::min(steps - costs.steps, output.stepsToNext(costs.steps));
        const Advance made = simulation.advance(batch, interrupt);
        costs.steps += made.steps;
        if (made.stop == Stop::Finished) {
            write();
        } else if (made.stop == Stop::ByModel) {
            return;
        }
    }
}

void run(RunHost& host, RunOptions options) {
    const Stopwatch total;
    RunCosts costs;
    Scenario scenario = host.load(options.model);
    costs.fill = total.seconds();
    std::for_each(scenario.warnings.begin(), scenario.warnings.end(), printWarning);
    const Index mostSteps = std::numeric_limits<Index>::max() - scenario.generation;
    const Index steps = options.steps.value_or(scenario.model->hasGrid() ? kUsualSteps : mostSteps);
    if (steps > mostSteps) {
        throw InputError("--steps: the generation would pass its limit of 2^63 - 1");
    }

    const Model& model = *scenario.model;
    const std::unique_ptr<Simulation> simulation = host.instantiate(model, options.execution);
    if (Region& shown = options.output.recording.shot.region; shown.empty() && model.hasStates()) {
        shown = defaultShot(model.grid(), steps);
    }
    RunOutput output(host, options.output, scenario);
    {
        const ScopedTimer timer(costs.fill);
        scenario.applyTo(*simulation);
        // A pattern can be as large as the grid.
        scenario = {.model = scenario.model};
    }

    catchStopSignals();
    try {
        evolve(*simulation, steps, output, costs);
    } catch (const InputError& error) {
        // A state that has outgrown memory is still whole.
        const auto kept = output.keep(*simulation);
        throw InputError(error.what() +
                         (kept ? ". The last state is saved in " + kept->string() : ""));
    }
    if (costs.steps < steps && !simulation->hasStopped()) {
        const auto kept = output.keep(*simulation);
        throw Error("interrupted at generation " + formatCount(simulation->generation()) +
                    (kept ? ", which is saved in " + kept->string() : ""));
    }
    {
        const ScopedTimer timer(costs.output);
        output.finish(*simulation, costs.steps);
    }
    costs.total = total.seconds();
    costs.team = host.report();
    (options.json ? printRunJson : printRunText)(subjectOf(model, *simulation), *simulation, costs);
}

} // namespace

std::unique_ptr<Simulation> RunHost::instantiate(const Model& model,
                                                 const ExecutionOptions& options) {
    if (options.backend) {
        return instantiateOn(model, options.execution());
    }
    std::vector<std::string> notices;
    auto simulation = instantiateOrFallBack(model, options.execution(), notices);
    std::for_each(notices.begin(), notices.end(), printWarning);
    return simulation;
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
        [&](const std::string& text) { options.steps = parseCount(text, 0); });
    command.executionOptions(options.execution);
    command.noSkipFlag(options.execution.settings);
    host.declare(command, options.execution.settings);
    options.output.declare(command);
    command.flag("--json", options.json, "Print one JSON object");
}

} // namespace tessera
