#include "embedded/model_files.h"
#include "kinds/stencils/compiler/syntax.h"
#include "kinds/stencils/lenia/animals.h"
#include "kinds/stencils/ready/ready_reader.h"
#include "kinds/stencils/start_files.h"
#include "kinds/stencils/stencil_model.h"
#include "model/kind.h"

namespace tessera {
namespace {

std::shared_ptr<const StencilModel> withOptions(const StencilModel& model,
                                                const ModelOptions& options) {
    FieldSettings settings = model.settings();
    settings.seed = options.seed.value_or(settings.seed);
    if (const std::optional<std::string> preset = options.valueOf("--preset")) {
        for (const auto& [parameter, value] : model.schema().presetNamed(*preset).values) {
            settings.parameters[parameter] = value;
        }
    }
    return model.with(std::move(settings))->withParameters(options.parameters);
}

Scenario startingScenario(std::shared_ptr<const StencilModel> model, GivenLayers layers) {
    const auto given = std::make_shared<const GivenLayers>(std::move(layers));
    return {.model = std::move(model),
            .fill =
                [given](Simulation& simulation) {
                    auto& fields = simulation.expect<FieldSimulation>();
                    fields.start([&](Index layer) { writeGiven(*given, layer, fields); });
                },
            .bytes = [given] { return bytesIn(*given); }};
}

Box middleOf(const Box& whole, const Triple& size) {
    Box middle{{}, size};
    for (int axis = 0; axis < kAxes; ++axis) {
        middle.first[axis] = (whole.count[axis] - size[axis]) / 2;
        if (size[axis] > whole.count[axis]) {
            throw InputError("the grid is too small for the saved cells, which are " +
                             formatSides(std::span(size).first(size[2] > 1 ? 3 : 2)));
        }
    }
    return middle;
}

ImportedModel animalIn(const Source& source, const ModelOptions& options) {
    const std::vector<lenia::Animal> animals = lenia::readAnimals(source);
    return naming(source.name(), [&] {
        const lenia::Animal& animal =
            lenia::animalCalled(animals, options.valueOf("--animal").value_or("1"));
        return naming(inQuotes(animal.title()), [&] { return animal.model(); });
    });
}

/// Unless a size is asked for, the first file to start from gives it.
Scenario scenarioOfText(const std::string& name, ImportedModel text, const ModelOptions& options) {
    FieldRecipe recipe{name, std::move(text.text),
                       options.size ? parseSides(*options.size) : std::vector<Index>(),
                       options.edges.value_or("")};
    std::shared_ptr<const StencilModel> model = StencilModel::of(recipe);
    if (!text.fields.empty() && !text.patch && options.size) {
        throw InputError("--size does not apply to a pattern with saved cells");
    }
    GivenLayers given;
    for (auto& [field, cells] : text.fields) {
        const Index layer = model->schema().layersNamed(field).front();
        const Box whole = model->schema().layers[layer].shape.box();
        given[layer] = {text.patch ? middleOf(whole, *text.patch) : whole, std::move(cells)};
    }
    for (const auto& [field, path] : options.starts) {
        const std::vector<Index> layers = model->schema().layersNamed(field);
        StartFile file = readStart(model->schema(), layers, path);
        const FieldArray& array = file.array;
        const Index axes = std::ssize(array.shape) - (layers.size() > 1 ? 1 : 0);
        if (recipe.sides.empty() && given.empty() && !file.corner &&
            axes == model->schema().dimensions && !array.cells.empty() &&
            model->schema().layers[layers.front()].shape == model->schema().grid) {
            recipe.sides.assign(array.shape.rbegin(), array.shape.rbegin() + axes);
            model = StencilModel::of(recipe);
        }
        for (auto& [layer, cells] :
             fittedTo(model->schema(), model->schema().layersNamed(field), std::move(file))) {
            given[layer] = std::move(cells);
        }
    }
    Scenario scenario = startingScenario(withOptions(*model, options), std::move(given));
    scenario.warnings = std::move(text.warnings);
    return scenario;
}

Scenario scenarioOfSnapshot(const Source& source, const ModelOptions& options) {
    const auto saved = std::make_shared<const SavedState>(source);
    const auto model =
        StencilModel::ofKeys(saved->keys, std::filesystem::path(source.name()).filename());
    // No record holds more, so a damaged header cannot make the pieces take long to list.
    requireUndamaged(model->schema().stateBytes() <=
                     static_cast<double>(std::ssize(saved->records) * kRecordLimit));
    const std::vector<FieldPiece> pieces = piecesOf(model->schema());
    std::vector<std::vector<Index>> places(pieces.size());
    std::ranges::transform(pieces, places.begin(),
                           [](const FieldPiece& piece) { return placeOf(piece); });
    places.insert(places.end(), model->schema().hasTime ? 1 : 0, ModelTime::place());
    requireUndamaged(std::ranges::equal(places, saved->records, {}, {}, &Record::place));
    const auto fill = [saved, pieces](Simulation& simulation) {
        auto& fields = simulation.expect<FieldSimulation>();
        for (std::size_t index = 0; index < pieces.size(); ++index) {
            const auto& [layer, box] = pieces[index];
            const Storage storage = fields.schema().layers[layer].storage;
            const Cells cells = saved->records[index].unpacked().bytes;
            requireUndamaged(std::ssize(cells) == box.cells() * bytesOf(storage));
            // Unlike `restore`, this refuses numbers that are not finite.
            fields.writeArray(layer, box.first,
                              CellArray::packed(cells.data(), storage, box.count));
        }
        if (fields.schema().hasTime) {
            fields.restore(saved->records.back().unpacked());
        }
    };
    return {.model = withOptions(*model, options),
            .generation = saved->generation,
            .fill = fill,
            .bytes = [saved] { return saved->bytes(); }};
}

bool looksLikeVtk(std::string_view start) {
    return start.substr(0, 1024).find("<VTKFile") != std::string::npos;
}

class StencilsKind final : public Kind {
public:
    StencilsKind()
        : Kind({.snapshot = {"stencil", 1},
                .noun = "a stencil model",
                .listing = "models",
                .extensions = {".stencil", ".vti", ".json"},
                .options = {{"--preset", "NAME", "One of a stencil model's sets of parameters"},
                            {"--animal", "NAME",
                             "In a file of Lenia's animals: a name, a code or a number"}}}) {}

    std::vector<EmbeddedFile> shipped() const override {
        return {modelFiles().begin(), modelFiles().end()};
    }

    Likeness recognise(std::string_view start) const override {
        return stencil::looksLikeModel(start) || looksLikeVtk(start) ||
                       lenia::looksLikeAnimals(start)
                   ? Likeness::Certain
                   : Likeness::None;
    }

    Scenario load(const Source& source, const ModelOptions& options,
                  const Loading& /*loading*/) const override {
        if (source.isSnapshot()) {
            options.allowOnly({"--seed", "--set", "--preset"}, "a snapshot of fields");
            return naming(source.name(), [&] { return scenarioOfSnapshot(source, options); });
        }
        if (lenia::holdsAnimals(source)) {
            options.allowOnly({"--size", "--set", "--start", "--animal"}, "an animal");
            return scenarioOfText(source.name(), animalIn(source, options), options);
        }
        options.allowOnly({"--size", "--edges", "--seed", "--set", "--preset", "--start"},
                          facts().noun);
        const bool isReady = !stencil::looksLikeModel(source.start()) &&
                             (looksLikeVtk(source.start()) || hasExtension(source.name(), ".vti"));
        return scenarioOfText(source.name(),
                              isReady ? readReady(source) : ImportedModel{source.text().text()},
                              options);
    }

    std::shared_ptr<const Model> modelOf(const Keys& keys) const override {
        return StencilModel::ofKeys(keys, "the model");
    }
};

} // namespace

const Kind& stencilsKind() {
    static const StencilsKind kKind;
    return kKind;
}

} // namespace tessera
