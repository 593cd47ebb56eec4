#include "kinds/stencils/stencil_model.h"

#include "base/choice.h"
#include "kinds/stencils/compiler/block_lowering.h"
#include "kinds/stencils/local_simulation.h"
#include "kinds/stencils/running/kernel_printer.h"

#include <fmt/format.h>

namespace tessera::stencil {

std::shared_ptr<const StencilModel> StencilModel::of(FieldRecipe recipe) {
    const SourceText source(recipe.name, recipe.text);
    recipe.text = source.text();
    Overrides overrides{recipe.sides};
    if (!recipe.edges.empty()) {
        overrides.edges = parseChoice("edges", recipe.edges, kEdgeKinds);
        recipe.edges = nameOf(*overrides.edges);
    }
    const auto program = std::make_shared<const Program>(lower(source, overrides));
    return std::make_shared<StencilModel>(program, std::move(recipe), program->defaultSettings());
}

std::shared_ptr<const StencilModel> StencilModel::ofSaved(FieldRecipe recipe) try {
    return of(recipe);
} catch (const DiscardError&) {
    recipe.text = withDiscardsMadePlain({recipe.name, recipe.text}, {recipe.sides});
    return of(std::move(recipe));
}

StencilModel::StencilModel(std::shared_ptr<const Program> program, FieldRecipe recipe,
                           FieldSettings settings)
    : FieldModel(program, std::move(recipe), std::move(settings)), program_(std::move(program)) {}

Index StencilModel::radius() const {
    return std::ranges::max(reachOf(*program_, program_->stepStages()));
}

std::unique_ptr<Simulation> StencilModel::instantiate(const Execution& execution) const {
    std::unique_ptr<LocalSimulation> simulation = LocalSimulation::make(program_, execution);
    simulation->configure(settings());
    return simulation;
}

std::shared_ptr<const FieldModel> StencilModel::with(FieldSettings settings) const {
    return std::make_shared<StencilModel>(program_, recipe(), std::move(settings));
}

std::shared_ptr<const FieldModel> StencilModel::edited(const std::string& text) const {
    FieldRecipe next = recipe();
    next.text = text;
    if (!next.sides.empty() || !next.edges.empty()) {
        const Program before = lower({next.name, recipe().text});
        const Program after = lower({next.name, text});
        next.sides = after.grid == before.grid ? next.sides : std::vector<Index>();
        next.edges = after.edges == before.edges ? next.edges : "";
    }
    const std::shared_ptr<const StencilModel> model = of(std::move(next));

    FieldSettings kept{.seed = settings().seed};
    const std::vector<Parameter>& parameters = schema().parameters;
    for (const Parameter& parameter : model->schema().parameters) {
        const auto old = std::ranges::find(parameters, parameter.name, &Parameter::name);
        const bool untouched = old != parameters.end() && old->value == parameter.value;
        kept.parameters.push_back(untouched ? settings().parameters[old - parameters.begin()]
                                            : parameter.value);
    }
    return model->with(std::move(kept));
}

std::string StencilModel::textWithSettings() const {
    std::string text = recipe().text;
    std::vector<Declaration> declarations = parse({recipe().name, text});
    // From the end, so that the places before stay true.
    std::ranges::reverse(declarations);
    for (const Declaration& declared : declarations) {
        if (declared.keyword.text != "param") {
            continue;
        }
        const Index number = schema().parameterNamed(declared.name.text);
        const auto& [name, written, range] = schema().parameters[number];
        const double value = settings().parameters[number];
        const auto [begin, end, rangeEnd] = declared.valuePlaces;
        if (range && (value < range->least || value > range->most)) {
            text.replace(begin, rangeEnd - begin,
                         fmt::format("{} in {} .. {}", value, std::min(value, range->least),
                                     std::max(value, range->most)));
        } else if (value != written) {
            text.replace(begin, end - begin, fmt::format("{}", value));
        }
    }
    return text;
}

std::string StencilModel::kernelText(Backend backend) const {
    if (backend != Backend::Cuda) {
        return cpuKernelsOf(*program_, InstructionSet::Sse2).main.text;
    }
    const PassPlan plan = plansFor(*program_, backend).front();
    const std::string stages = cudaKernelsOf(*program_).main.text;
    return plan.steps == 0 ? stages
                           : "// " + describe(plan) + '\n' + cudaPassOf(*program_, plan).main.text +
                                 "\n// a block at a time\n" + stages;
}

} // namespace tessera::stencil
