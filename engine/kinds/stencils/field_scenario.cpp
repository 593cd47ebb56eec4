#include "kinds/stencils/field_scenario.h"

#include "base/text.h"
#include "fields/field_readers.h"
#include "fields/host_cells.h"
#include "kinds/stencils/field_snapshot.h"
#include "kinds/stencils/model_library.h"
#include "kinds/stencils/ready/ready_reader.h"
#include "kinds/stencils/stencil_model.h"

#include <fmt/format.h>

namespace tessera {
namespace {

/// Whole layers, each in its own type.
using GivenLayers = std::map<Index, Cells>;

void writeGiven(const GivenLayers& given, Index layer, FieldSimulation& fields) {
    if (const auto found = given.find(layer); found != given.end()) {
        const Layer& known = fields.schema().layers[layer];
        fields.writeArray(layer, {},
                          CellArray::packed(found->second.data(), known.storage, known.shape.size));
    }
}

Index bytesIn(const GivenLayers& given) {
    Index bytes = 0;
    for (const auto& [layer, cells] : given) {
        bytes += std::ssize(cells);
    }
    return bytes;
}

/// As NumPy would have it.
std::vector<Index> arrayShapeOf(const FieldShape& shape, Index layers) {
    std::vector<Index> sides(layers > 1 ? 1 : 0, layers);
    for (int axis = kAxes - 1; axis >= 0; --axis) {
        sides.insert(sides.end(), shape.has[axis] ? 1 : 0, shape.size[axis]);
    }
    return sides;
}

FieldArray stretched(const FieldArray& image, const std::vector<Index>& shape) {
    FieldArray result{shape, image.storage};
    const Index bytes = bytesOf(image.storage);
    const auto nearest = [&](Index position, int axis) {
        return (2 * position + 1) * image.shape[axis] / (2 * shape[axis]);
    };
    for (Index y = 0; y < shape[0]; ++y) {
        for (Index x = 0; x < shape[1]; ++x) {
            result.cells.append(image.cells,
                                (nearest(y, 0) * image.shape[1] + nearest(x, 1)) * bytes, bytes);
        }
    }
    return result;
}

GivenLayers fittedTo(const FieldSchema& schema, const std::vector<Index>& layers, FieldArray array,
                     const std::string& name) try {
    const Layer& first = schema.layers[layers.front()];
    const std::vector<Index> wanted = arrayShapeOf(first.shape, std::ssize(layers));
    if (array.isImage && wanted.size() == 2 && array.shape != wanted) {
        requireHandySize({0, 0, wanted[1], wanted[0]});
        array = stretched(array, wanted);
    }
    if (array.shape != wanted) {
        throw InputError(
            fmt::format("its shape is ({}), and that of {} is ({})", fmt::join(array.shape, ", "),
                        layers.size() > 1 ? first.field() : first.name, fmt::join(wanted, ", ")));
    }
    GivenLayers given;
    const char* next = array.cells.data();
    for (const Index layer : layers) {
        given[layer] =
            convertedCells(CellArray::packed(next, array.storage, first.shape.size), first.storage);
        next += first.shape.cells() * bytesOf(array.storage);
    }
    return given;
} catch (const InputError& error) {
    throw InputError(name + ": " + error.what());
}

std::shared_ptr<const FieldModel> withOptions(const FieldModel& model,
                                              const ModelOptions& options) {
    FieldSettings settings = model.settings();
    settings.seed = options.seed.value_or(settings.seed);
    if (options.preset) {
        for (const auto& [parameter, value] : model.schema().presetNamed(*options.preset).values) {
            settings.parameters[parameter] = value;
        }
    }
    for (const auto& [name, value] : options.parameters) {
        settings.parameters[model.schema().parameterNamed(name)] = value;
    }
    return model.with(std::move(settings));
}

Scenario startingScenario(std::shared_ptr<const FieldModel> model, GivenLayers layers) {
    const auto given = std::make_shared<const GivenLayers>(std::move(layers));
    return {.model = std::move(model),
            .fill =
                [given](Simulation& simulation) {
                    simulation.fields()->start(
                        [&](Index layer) { writeGiven(*given, layer, *simulation.fields()); });
                },
            .bytes = [given] { return bytesIn(*given); }};
}

/// Unless a size is asked for, the first file to start from gives it.
Scenario scenarioOfText(const std::string& name, ImportedModel text, const ModelOptions& options) {
    FieldRecipe recipe{name, std::move(text.text),
                       options.size ? parseSides(*options.size) : std::vector<Index>(),
                       options.edges.value_or("")};
    std::shared_ptr<const FieldModel> model = stencil::StencilModel::of(recipe);
    if (!text.fields.empty() && options.size) {
        throw InputError("--size does not apply to a pattern with saved cells");
    }
    GivenLayers given;
    for (auto& [field, cells] : text.fields) {
        given[model->schema().layersNamed(field).front()] = std::move(cells);
    }
    for (const auto& [field, path] : options.starts) {
        FieldArray array = readFieldFile(path);
        const std::vector<Index> layers = model->schema().layersNamed(field);
        const Index axes = std::ssize(array.shape) - (layers.size() > 1 ? 1 : 0);
        if (recipe.sides.empty() && given.empty() && axes == model->schema().dimensions &&
            !array.cells.empty() &&
            model->schema().layers[layers.front()].shape == model->schema().grid) {
            recipe.sides.assign(array.shape.rbegin(), array.shape.rbegin() + axes);
            model = stencil::StencilModel::of(recipe);
        }
        for (auto& [layer, cells] : fittedTo(model->schema(), model->schema().layersNamed(field),
                                             std::move(array), path)) {
            given[layer] = std::move(cells);
        }
    }
    Scenario scenario = startingScenario(withOptions(*model, options), std::move(given));
    scenario.warnings = std::move(text.warnings);
    return scenario;
}

Scenario scenarioOfSnapshot(FieldSnapshot found, const ModelOptions& options) {
    if (options.size || options.edges || !options.starts.empty()) {
        throw InputError("--size, --edges and --start do not apply to a snapshot of fields");
    }
    const auto saved = std::make_shared<const FieldSnapshot>(std::move(found));
    return {.model = withOptions(*saved->model, options),
            .generation = saved->generation,
            .fill = [saved](Simulation& simulation) { saved->restore(*simulation.fields()); },
            .bytes = [saved] { return saved->bytes(); }};
}

std::optional<Scenario> fieldScenarioOf(const std::string& source, const ModelOptions& options,
                                        const Progress& progress) {
    if (std::optional<FieldSnapshot> saved = readFieldSnapshot(source, progress)) {
        return scenarioOfSnapshot(std::move(*saved), options);
    }
    if (const std::optional<SourceText> text = stencil::findModel(source)) {
        return scenarioOfText(text->name(), {text->text()}, options);
    }
    if (lowerCase(source).ends_with(".vti")) {
        return scenarioOfText(source, readReady(source), options);
    }
    return std::nullopt;
}

} // namespace

std::optional<Scenario> loadFieldScenario(const ModelOptions& options, const Progress& progress) {
    std::optional<Scenario> scenario =
        options.source ? fieldScenarioOf(*options.source, options, progress) : std::nullopt;
    if (scenario && (options.rule || options.density)) {
        throw InputError(fmt::format("{} does not apply to a stencil model",
                                     options.rule ? "--rule" : "--random"));
    }
    if (!scenario && (options.preset || !options.parameters.empty() || !options.starts.empty())) {
        throw InputError("--set, --preset and --start apply only to stencil models");
    }
    return scenario;
}

Scenario resizedScenario(const FieldModel& model, const std::vector<Index>& sides) {
    FieldRecipe recipe = model.recipe();
    recipe.sides = sides;
    return startingScenario(stencil::StencilModel::of(recipe)->with(model.settings()), {});
}

FieldEdit fileEdit(const FieldSchema& schema, const std::vector<Index>& layers,
                   const std::filesystem::path& path) {
    const auto given = std::make_shared<const GivenLayers>(
        fittedTo(schema, layers, readFieldFile(path), path.string()));
    return {.apply =
                [given](FieldSimulation& fields) {
                    for (const auto& [layer, cells] : *given) {
                        writeGiven(*given, layer, fields);
                    }
                },
            .bytes = bytesIn(*given)};
}

} // namespace tessera
