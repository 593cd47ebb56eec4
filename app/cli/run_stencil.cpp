#include "cli/run_stencil.h"

#include "cli/run_report.h"
#include "cli/terminal.h"
#include "core/choice.h"
#include "core/files.h"
#include "formats/field_writers.h"
#include "runner/backends.h"

namespace tessera {
namespace {

using stencil::StencilSimulation;

stencil::Overrides overridesOf(const ModelOptions& model) {
    stencil::Overrides overrides;
    std::string rest = lowerCase(model.size.value_or(""));
    for (std::size_t cross = 0; model.size && cross != std::string::npos;
         rest.erase(0, cross + 1)) {
        cross = rest.find('x');
        try {
            overrides.size.push_back(parseCount(rest.substr(0, cross), 1, stencil::kSideLimit));
        } catch (const InputError&) {
            throw InputError("--size: expected a size such as 512, 640x480 or 64x64x128, not " +
                             inQuotes(*model.size));
        }
    }
    if (model.edges) {
        overrides.edges = parseChoice("edges", *model.edges, stencil::kEdgeKinds);
    }
    return overrides;
}

void refuseOptionsOfAutomata(const RunOptions& options) {
    for (const auto& [name, given] :
         {std::pair("--rule", options.model.rule.has_value()),
          {"--random", options.model.density.has_value()},
          {"--checkpoint", options.output.checkpoint.has_value()},
          {"--device-memory", options.execution.settings.deviceMemory > 0}}) {
        if (given) {
            throw InputError(fmt::format("{} does not apply to a stencil model", name));
        }
    }
}

std::map<Index, double> parametersOf(const stencil::Program& program,
                                     const StencilOptions& options) {
    std::map<Index, double> values =
        options.preset ? program.presetNamed(*options.preset).values : std::map<Index, double>{};
    for (const auto& [name, value] : options.settings) {
        values[program.parameterNamed(name)] = value;
    }
    return values;
}

/// What `--out` and `--record` ask for.
class FieldOutput {
public:
    FieldOutput(const stencil::Program& program, const RunOptions& options)
        : oneField_(options.stencil.field.has_value()), recording_(options.output.recording) {
        const OutputOptions& output = options.output;
        const stencil::Shape& shape = program.fields[program.shownField].shape;
        bounds_ = {0, 0, shape.size[0], shape.size[1]};
        recording_.shot.region = recording_.shot.region.empty() ? bounds_ : recording_.shot.region;
        if (output.out) {
            const std::filesystem::path first = out_.emplace(*output.out).at(0);
            extension_ = lowerCase(first.extension().string());
            if (extension_ != ".npy" && extension_ != ".vti" && extension_ != ".png") {
                throw InputError(inQuotes(*output.out) + " must end in .npy, .vti or .png");
            }
            const AtomicFile rehearsal(first);
        }
        if (extension_ == ".png") {
            recording_.shot.size = pictureSize(recording_.shot);
        }
        if (output.record || (out_ && out_->numbered())) {
            every_ = output.every.value_or(1);
        } else if (output.every) {
            throw InputError("--every needs --record, or a numbered --out such as u-%06d.npy");
        }
        if (output.record) {
            recording_.path = *output.record;
            recorder_ = std::make_unique<Recorder>(recording_);
        }
    }

    Index stepsToNext() const { return every_.value_or(std::numeric_limits<Index>::max()); }

    void reached(const StencilSimulation& simulation) {
        if (recorder_ && simulation.generation() % stepsToNext() == 0) {
            recorder_->capture(simulation, bounds_);
        }
        if (out_ && out_->numbered()) {
            save(simulation, out_->at(simulation.generation()));
        }
    }

    void finish(const StencilSimulation& simulation) {
        if (out_ && !out_->numbered()) {
            save(simulation, out_->at(0));
        }
        if (recorder_) {
            recorder_->finish();
        }
    }

private:
    void save(const StencilSimulation& simulation, const std::filesystem::path& path) const {
        const stencil::Program& program = simulation.program();
        const stencil::Field& shown = program.fields[program.shownField];
        if (extension_ == ".png") {
            saveImage(simulation, bounds_, recording_.shot, path);
        } else if (extension_ == ".npy") {
            saveNpy(path, simulation, shown);
        } else {
            std::vector<stencil::Field> fields = program.fields;
            std::erase_if(fields, [&](const stencil::Field& field) {
                return oneField_ ? field.name != shown.name : field.shape != shown.shape;
            });
            saveVti(path, simulation, fields);
        }
    }

    bool oneField_;
    Recording recording_;
    Region bounds_;
    std::optional<NumberedPath> out_;
    std::string extension_;
    std::optional<Index> every_;
    std::unique_ptr<Recorder> recorder_;
};

std::unique_ptr<StencilSimulation>
stencilSimulationOf(const std::shared_ptr<const stencil::Program>& program,
                    const ExecutionOptions& options) {
    std::unique_ptr<StencilSimulation> simulation;
    const auto make = [&](const Execution& execution) {
        simulation = StencilSimulation::make(program, execution);
    };
    if (options.backend) {
        make(options.execution());
    } else {
        std::vector<std::string> notices;
        tryOrFallBack(options.execution(), notices, make);
        std::ranges::for_each(notices, printWarning);
    }
    return simulation;
}

} // namespace

void StencilOptions::declare(Command& command) {
    command.option("--preset", "NAME", "One of a stencil model's sets of parameters",
                   [this](const std::string& text) { preset = text; });
    command.repeatable(
        "--set", "NAME=VALUE", "A stencil model's parameter", [this](const std::string& text) {
            const std::size_t equals = text.find('=');
            const auto value =
                parseNumber<double>(trimmed(std::string_view(text).substr(equals + 1)));
            if (equals == std::string::npos || !value) {
                throw InputError("expected a name and a number, as in feed=0.04, not " +
                                 inQuotes(text));
            }
            settings.emplace_back(trimmed(text.substr(0, equals)), *value);
        });
    command.option("--field", "NAME", "The field of a stencil model to save or record",
                   [this](const std::string& text) { field = text; });
}

void runStencil(const SourceText& source, const RunOptions& options) {
    const Stopwatch total;
    refuseOptionsOfAutomata(options);
    const auto program =
        std::make_shared<stencil::Program>(stencil::lower(source, overridesOf(options.model)));
    if (options.stencil.field) {
        program->shownField = &program->fieldNamed(*options.stencil.field) - program->fields.data();
    }
    const std::map<Index, double> parameters = parametersOf(*program, options.stencil);
    const std::unique_ptr<StencilSimulation> simulation =
        stencilSimulationOf(program, options.execution);
    FieldOutput output(*program, options);

    RunCosts costs;
    {
        const ScopedTimer timer(costs.fill);
        for (const auto& [parameter, value] : parameters) {
            simulation->setParameter(parameter, value);
        }
        simulation->setSeed(options.model.seed.value_or(1));
        simulation->start();
    }
    catchStopSignals();
    ProgressBar bar;
    const Interrupt interrupt = [&] {
        bar.show(shareOf(simulation->generation(), options.steps));
        return stopRequested();
    };
    for (Index made = 1; made > 0;) {
        {
            const ScopedTimer timer(costs.output);
            output.reached(*simulation);
        }
        made = interrupt()
                   ? 0
                   : simulation
                         ->advance(std::min(options.steps - costs.steps, output.stepsToNext()),
                                   interrupt)
                         .steps;
        costs.steps += made;
    }
    bar.clear();
    if (costs.steps < options.steps && !simulation->hasStopped()) {
        throw Error("interrupted at step " + formatCount(costs.steps));
    }
    {
        const ScopedTimer timer(costs.output);
        output.finish(*simulation);
    }
    costs.total = total.seconds();
    (options.json ? printRunJson : printRunText)(subjectOf(*simulation), *simulation, costs);
}

} // namespace tessera
