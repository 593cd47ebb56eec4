#include "cli/run_report.h"
#include "cli/run_stencil.h"
#include "cli/subcommands.h"
#include "cli/terminal.h"
#include "core/errors.h"
#include "core/text.h"
#include "runner/backends.h"
#include "stencils/model_library.h"

namespace tessera {
namespace {

/// Along an endless side, as far as Life's fastest spaceships would get, within reason.
Region defaultShot(const Grid& grid, Index steps) {
    return grid.extent.grown(std::min<Index>(steps / 2 + 8, 4096)).intersected(grid.bounds());
}

/// Makes the steps, or as many as come before a signal.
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
        }
    }
}

void run(RunHost& host, RunOptions options) {
    if (const auto source = stencil::findModel(options.model.source.value_or(""));
        source && host.runsStencils()) {
        runStencil(*source, options);
        return;
    }
    const Stopwatch total;
    RunCosts costs;
    Scenario scenario = host.load(options.model);
    if (options.stencil.any()) {
        throw InputError("--set, --preset and --field apply only to stencil models");
    }
    costs.fill = total.seconds();
    std::for_each(scenario.warnings.begin(), scenario.warnings.end(), printWarning);
    if (options.steps > std::numeric_limits<Index>::max() - scenario.generation) {
        throw InputError("--steps: the generation would pass its limit of 2^63 - 1");
    }

    const Model& model = *scenario.model;
    const std::unique_ptr<Simulation> simulation = host.instantiate(model, options.execution);
    if (Region& shown = options.output.recording.shot.region; shown.empty()) {
        shown = defaultShot(model.grid(), options.steps);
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
        evolve(*simulation, options.steps, output, costs);
    } catch (const InputError&) {
        // An open grid that has outgrown memory is still whole.
        output.keep(*simulation);
        throw;
    }
    if (costs.steps < options.steps) {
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
    (options.json ? printRunJson : printRunText)(subjectOf(model, *simulation->grid()), *simulation,
                                                 costs);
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
    Command command = program.subcommand("run", "Run a pattern or a soup, and report the result",
                                         [&host, owner] { run(host, *owner); });
    command.modelOptions(options.model);
    options.stencil.declare(command);
    command.option("--steps", "N", "Generations to advance (default 100)",
                   [&](const std::string& text) { options.steps = parseCount(text, 0); });
    command.executionOptions(options.execution);
    command.noSkipFlag(options.execution.settings);
    host.declare(command, options.execution.settings);
    options.output.declare(command);
    command.flag("--json", options.json, "Print one JSON object");
}

} // namespace tessera
