#include "kinds/stencils/stencil_model.h"

#include "base/choice.h"
#include "kinds/stencils/blocks/field_block.h"
#include "kinds/stencils/blocks/partitioned_fields.h"
#include "kinds/stencils/compiler/block_lowering.h"
#include "kinds/stencils/field_edit.h"
#include "kinds/stencils/field_writers.h"
#include "kinds/stencils/optimiser/demand.h"
#include "kinds/stencils/optimiser/optimiser.h"
#include "kinds/stencils/running/kernel_printer.h"

#include <fmt/format.h>

#include <cmath>

namespace tessera {
namespace {

Traits traitsOf(const stencil::Program& program) {
    constexpr Index kRound = 24;
    constexpr double kBytesToTime = 2e9;
    return {.edges = program.edgeNames,
            .gridTitle = formatSides(program.sides()) + ' ' + program.edgeNames,
            .pace = program.pace,
            .cellCost = 64,
            .benchmarkSteps =
                kRound * static_cast<Index>(
                             std::clamp(kBytesToTime / program.stateBytes() / kRound, 1.0, 40.0)),
            .round = kRound,
            .roundingGrows = !program.factors.empty()};
}

/// See `withDiscardsMadePlain`.
std::shared_ptr<const StencilModel> modelOfSavedText(FieldRecipe recipe) try {
    return StencilModel::of(recipe);
} catch (const stencil::DiscardError&) {
    recipe.text = stencil::withDiscardsMadePlain({recipe.name, recipe.text}, {recipe.sides});
    return StencilModel::of(std::move(recipe));
}

template <class Number> Number savedNumber(std::string_view digits) {
    const std::optional<Number> number = parseNumber<Number>(digits);
    requireUndamaged(number.has_value());
    return number.value_or(0);
}

} // namespace

std::shared_ptr<const StencilModel> StencilModel::of(FieldRecipe recipe) {
    const SourceText source(recipe.name, recipe.text);
    recipe.text = source.text();
    stencil::Overrides overrides{recipe.sides};
    if (!recipe.edges.empty()) {
        overrides.edges = parseChoice("edges", recipe.edges, stencil::kEdgeKinds);
        recipe.edges = nameOf(*overrides.edges);
    }
    const auto program =
        std::make_shared<const stencil::Program>(stencil::lower(source, overrides));
    return std::make_shared<StencilModel>(program, std::move(recipe), program->defaultSettings());
}

std::shared_ptr<const Model> StencilModel::edited(const std::string& text) const {
    FieldRecipe next = recipe();
    next.text = text;
    if (!next.sides.empty() || !next.edges.empty()) {
        const stencil::Program before = stencil::lower({next.name, recipe().text});
        const stencil::Program after = stencil::lower({next.name, text});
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
    std::vector<stencil::Declaration> declarations = stencil::parse({recipe().name, text});
    // From the end, so that the places before stay true.
    std::ranges::reverse(declarations);
    for (const stencil::Declaration& declared : declarations) {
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
    const stencil::Program program = optimised(*program_);
    if (backend != Backend::Cuda) {
        return cpuKernelsOf(program, InstructionSet::Sse2).main.text;
    }
    const stencil::PassPlan plan = stencil::plansFor(*program_, backend).front();
    const std::string stages = cudaKernelsOf(program).main.text;
    return plan.steps == 0 ? stages
                           : "// " + describe(plan) + '\n' + cudaPassOf(program, plan).main.text +
                                 "\n// a block at a time\n" + stages;
}

std::shared_ptr<const StencilModel> StencilModel::ofKeys(const Keys& keys, std::string name) {
    FieldRecipe recipe{std::move(name)};
    std::vector<std::pair<std::string, double>> parameters;
    std::uint64_t seed = 1;
    for (const auto& [key, text] : keys) {
        std::string_view value = text;
        if (key == "seed") {
            seed = savedNumber<std::uint64_t>(value);
        } else if (key == "size") {
            recipe.sides = parseSides(value);
        } else if (key == "edges") {
            recipe.edges = value;
        } else if (key == "parameter") {
            const std::string_view parameter = takeWord(value);
            parameters.emplace_back(parameter, savedNumber<double>(trimmed(value)));
        } else if (key == "definition") {
            recipe.text.append(value) += '\n';
        }
    }
    const auto model = modelOfSavedText(std::move(recipe))->withParameters(parameters);
    return model->with(FieldSettings{model->settings_.parameters, seed});
}

Keys StencilModel::keys() const {
    Keys keys{{"seed", std::to_string(settings_.seed)},
              {"size", formatSides(recipe_.sides)},
              {"edges", recipe_.edges}};
    for (std::size_t index = 0; index < schema().parameters.size(); ++index) {
        keys.emplace_back("parameter", fmt::format("{} {}", schema().parameters[index].name,
                                                   settings_.parameters[index]));
    }
    keys.emplace_back("definition", recipe_.text);
    return keys;
}

StencilModel::StencilModel(std::shared_ptr<const stencil::Program> program, FieldRecipe recipe,
                           FieldSettings settings)
    : CuttableModel(stencilsKind(), traitsOf(*program)), program_(std::move(program)),
      recipe_(std::move(recipe)), settings_(std::move(settings)) {
    for (std::size_t index = 0; index < schema().parameters.size(); ++index) {
        double& value = settings_.parameters.at(index);
        if (!std::isfinite(value)) {
            throw InputError(schema().parameters[index].name + " must be a finite number");
        }
        value = std::isnormal(value) ? value : 0;
    }
    for (const auto& [node, place, name] : program_->positives) {
        if (const double value = valueUnder(settings_, program_->graph, node);
            !(value > 0) || !std::isfinite(value)) {
            program_->source->fail(
                place,
                fmt::format("the {} is {}: make it a finite number above zero", name, value));
        }
    }
}

std::shared_ptr<const StencilModel> StencilModel::with(FieldSettings settings) const {
    return std::make_shared<StencilModel>(program_, recipe_, std::move(settings));
}

std::shared_ptr<const StencilModel>
StencilModel::withParameters(const std::vector<std::pair<std::string, double>>& parameters) const {
    FieldSettings settings = settings_;
    for (const auto& [name, value] : parameters) {
        settings.parameters[schema().parameterNamed(name)] = value;
    }
    return with(std::move(settings));
}

std::unique_ptr<Simulation> StencilModel::makeOnDevice(const Execution& execution) const {
    std::unique_ptr<Simulation> simulation = stencil::makeWholeSimulation(program_, execution);
    configure(*simulation);
    return simulation;
}

bool StencilModel::runsLike(const Model& other) const {
    const auto* model = other.as<StencilModel>();
    return model != nullptr && model->program_ == program_;
}

std::string StencilModel::inherit(const Model& before, const Simulation& from, Simulation& to,
                                  Inherited what) const {
    const auto& old = from.expect<FieldSimulation>();
    std::set<std::string> untouched;
    if (what == Inherited::Changes && old.generation() == 0) {
        const std::unique_ptr<Simulation> fresh = before.instantiate(old.execution());
        fresh->restart();
        for (Index layer = 0; layer < std::ssize(old.schema().namedLayers()); ++layer) {
            if (fresh->expect<FieldSimulation>().survey(layer, true).checksum ==
                old.survey(layer, true).checksum) {
                untouched.insert(old.schema().layers[layer].name);
            }
        }
    }
    auto& fields = to.expect<FieldSimulation>();
    fields.start([&](Index layer) {
        if (!untouched.contains(schema().layers[layer].name)) {
            inheritLayer(old, fields, layer);
        }
    });
    fields.modelTime() = schema().hasTime ? old.modelTime() : ModelTime{};
    return "";
}

std::vector<Format> StencilModel::formats() const {
    const auto write = [this](const std::filesystem::path& path, const Saving& saving) {
        exportFields(path, saving.simulation.expect<FieldSimulation>(), suited(saving.view).layer,
                     saving.field ? schema().layersNamed(*saving.field) : std::vector<Index>());
    };
    return {{"The shown field, for NumPy", ".npy", write},
            {"All of its shape, for ParaView", ".vti", write},
            Model::formats().front()};
}

std::unique_ptr<Simulation> StencilModel::distribute(const Sharing& sharing,
                                                     const Execution& execution) const {
    return std::make_unique<PartitionedFields>(sharing, *this, execution);
}

std::unique_ptr<Block> StencilModel::makeBlock(const Cutting& cutting, Message& /*details*/,
                                               Team& team, const Execution& execution) const {
    return std::make_unique<FieldBlock>(*program_, cutting, team, execution);
}

Region StencilModel::regionShowing(const FieldView& view, const Box& block) const {
    const Region region = tessera::regionShowing(schema(), view, block);
    return region.left > 0 ? Region{} : region;
}

Edit StencilModel::paint(Shape shape, const Brush& brush, const FieldView& view) const {
    FieldView painted = view;
    painted.layer = brush.layer;
    return paintEdit(schema(), painted, shape, brush.value);
}

Demanding::Demand StencilModel::demandOn(const Execution& /*resolved*/) const {
    return demandOf(optimised(*program_));
}

Brush StencilModel::brushFor(Index layer) const {
    return layer == schema().view.layer || layer == schema().brush.layer ||
                   !schema().layers.at(layer).isStored()
               ? schema().brush
               : Brush{layer};
}

std::vector<std::string> StencilModel::layerNames() const {
    std::vector<std::string> names(schema().namedLayers().size());
    std::ranges::transform(schema().namedLayers(), names.begin(), &Layer::name);
    return names;
}

FieldView StencilModel::viewFor(const ViewRequest& request) const {
    if ((request.slice || request.volume) && schema().dimensions < kAxes) {
        throw InputError("--slice and --volume apply only to 3-D models");
    }
    FieldView view = request.layer ? schema().viewOf(schema().layersNamed(*request.layer).front())
                                   : schema().view;
    view.look = request.look.value_or(request.volume || request.slice || request.flow ? Look::Plain
                                                                                      : view.look);
    if (request.volume || request.slice || request.flow || request.look) {
        view.orbit = request.volume ? std::optional(Orbit{}) : std::nullopt;
    }
    if (request.flow) {
        view.flow =
            request.flow->second.empty()
                ? std::nullopt
                : std::optional(flowOf(schema(), request.flow->first, request.flow->second));
    } else if (request.volume || request.look) {
        view.flow = suited(view).flow;
    }
    if (request.slice) {
        std::tie(view.axis, view.position) = *request.slice;
        if (suited(view).position != view.position) {
            throw InputError("--slice: that position is off the grid");
        }
    }
    return requireSuited(schema(), view);
}

SourceCode::Language StencilModel::language() const {
    return {"Stencil models", ".stencil",
            "model about grid edges spacing param preset const function field boundary view step "
            "evolve report stop show paint pace let if then else for in and or not when every with "
            "within by at slope along staggered red black torus plane noflux euler midpoint rk4 "
            "adaptive as arrows streamlines f16 f32 f64 u8 i32 i64",
            "#", true};
}

std::vector<Index> StencilModel::sidesToSweep() const {
    return schema().dimensions == kAxes ? std::vector<Index>{32, 64, 128, 256}
                                        : std::vector<Index>{256, 1024, 4096};
}

Scenario StencilModel::resized(const std::vector<Index>& sides) const {
    FieldRecipe recipe = recipe_;
    recipe.sides = sides;
    return startOf(of(recipe)->with(settings_));
}

Scenario StencilModel::reduced(const Scenario& whole, const Execution& /*fast*/) const {
    constexpr double kReferenceCells = 1 << 16;
    const double shrunk = std::pow(kReferenceCells / static_cast<double>(schema().grid.cells()),
                                   1.0 / schema().dimensions);
    std::vector<Index> smaller = sides();
    for (Index& side : smaller) {
        side = std::clamp<Index>(std::llround(shrunk * static_cast<double>(side)), 1, side);
    }
    return smaller == sides() ? whole : resized(smaller);
}

} // namespace tessera
