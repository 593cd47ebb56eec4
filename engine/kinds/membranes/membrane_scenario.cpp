#include "kinds/membranes/membrane_scenario.h"

#include "base/choice.h"
#include "embedded/membrane_files.h"
#include "kinds/membranes/membrane_simulation.h"
#include "model/chunk_snapshot.h"

namespace tessera {
namespace {

using membrane::Design;
using membrane::Recipe;

constexpr std::string_view kMembraneFamily = "membranes";
constexpr std::string_view kFactorName = "factor";

Recipe recipeOfFactor(const ModelOptions& options) {
    Recipe recipe{std::string(kFactorName), Design::Factor, "35"};
    for (const auto& [name, value] : options.parameters) {
        if (lowerCase(name) != "x") {
            throw InputError("--set: factor has only x, and no " + inQuotes(name));
        }
        recipe.text = fmt::format("{}", value);
    }
    return recipe;
}

std::optional<Recipe> findRecipe(const std::string& source, const ModelOptions& options) {
    if (const auto program = findSource(source, ".pli", membraneFiles())) {
        return Recipe{program->name(), Design::PLingua, program->text()};
    }
    if (const auto formula = findSource(source, ".cnf", membraneFiles())) {
        return Recipe{
            formula->name(),
            parseChoice("design", options.design.value_or("cells"), membrane::kSatDesigns),
            formula->text()};
    }
    std::error_code unknown;
    if (lowerCase(source) == kFactorName && !std::filesystem::is_regular_file(source, unknown)) {
        return recipeOfFactor(options);
    }
    return std::nullopt;
}

/// A family's carpet is not saved, but made again.
Index carpetChunksOf(const Simulation& simulation) {
    const MembraneSimulation& system = *simulation.membranes();
    return system.family() != nullptr ? 0 : system.carpet().pieces();
}

void restoreWhole(const ChunkSnapshot& saved, Simulation& simulation) {
    saved.restore(simulation);
    requireUndamaged(std::ssize(saved.chunks) >=
                         simulation.chunkCount() - carpetChunksOf(simulation) &&
                     simulation.membranes()->carpet().steps() == saved.generation);
}

Recipe recipeOfKeys(const ChunkSnapshot& saved, const std::string& name) {
    Recipe recipe{name};
    std::string* text = &recipe.text;
    for (const auto& [key, value] : saved.keys) {
        if (key == "design") {
            recipe.design = parseChoice("design", value, membrane::kDesigns);
        } else if (key == "include") {
            text = &recipe.includes[value];
        } else if (key == "definition") {
            *text += value + '\n';
        }
    }
    return recipe;
}

} // namespace

std::vector<std::string> shippedSystems() {
    std::vector<std::string> names{std::string(kFactorName)};
    for (const EmbeddedFile& file : membraneFiles()) {
        names.push_back(std::filesystem::path(file.name).stem());
    }
    std::ranges::sort(names);
    return names;
}

std::shared_ptr<const MembraneModel> shippedSystem(const std::string& name) {
    Recipe recipe = recipeOfFactor({});
    for (const EmbeddedFile& file : membraneFiles()) {
        if (std::filesystem::path(file.name).stem() == name) {
            recipe = {std::string(file.name),
                      file.name.ends_with(".pli") ? Design::PLingua : Design::Cells,
                      std::string(file.bytes)};
        }
    }
    return std::make_shared<MembraneModel>(std::move(recipe));
}

std::optional<Scenario> loadMembraneScenario(const ModelOptions& options,
                                             const Progress& progress) {
    const std::filesystem::path path = options.source.value_or("");
    if (std::optional<ChunkSnapshot> found = readChunkSnapshot(path, kMembraneFamily, progress)) {
        options.allowOnly({"--seed"}, "a snapshot of membranes");
        const auto saved = std::make_shared<const ChunkSnapshot>(std::move(*found));
        return Scenario{
            .model = std::make_shared<MembraneModel>(recipeOfKeys(*saved, path)),
            .generation = saved->generation,
            .fill = [saved](Simulation& simulation) { restoreWhole(*saved, simulation); },
            .bytes = [saved] { return saved->bytes(); }};
    }
    if (std::optional<Recipe> recipe = findRecipe(path, options)) {
        const bool isFormula = recipe->design == Design::Cells || recipe->design == Design::Tissue;
        options.allowOnly({"--seed", isFormula ? "--design" : "",
                           recipe->design == Design::Factor ? "--set" : ""},
                          "this membrane system");
        return scenarioOf(
            std::make_shared<MembraneModel>(std::move(*recipe), [&](const std::string& name) {
                return readSource(path.parent_path() / name);
            }));
    }
    if (options.design) {
        throw InputError("--design applies only to a .cnf file");
    }
    return std::nullopt;
}

Scenario scenarioOf(std::shared_ptr<const MembraneModel> model) {
    return {.model = std::move(model),
            .fill = [](Simulation& simulation) { simulation.membranes()->restart(); }};
}

bool saveMembraneSnapshot(const std::filesystem::path& path, const MembraneModel& model,
                          const Simulation& simulation, const Progress& progress,
                          std::vector<std::string>* keptCarpet) {
    const Recipe& recipe = model.recipe();
    std::vector<std::pair<std::string, std::string>> keys{
        {"design", std::string(nameOf(recipe.design))}, {"definition", recipe.text}};
    for (const auto& [name, text] : recipe.includes) {
        keys.insert(keys.end(), {{"include", name}, {"definition", text}});
    }
    return saveChunkSnapshot(path, kMembraneFamily,
                             {keys, simulation.generation(), simulation.chunkCount(),
                              [&](Index index) { return simulation.saveChunk(index); },
                              carpetChunksOf(simulation), keptCarpet},
                             progress);
}

} // namespace tessera
