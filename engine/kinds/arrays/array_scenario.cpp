#include "kinds/arrays/array_scenario.h"

#include "base/files.h"
#include "embedded/program_files.h"
#include "fields/field_readers.h"
#include "fields/host_cells.h"
#include "kinds/arrays/array_simulation.h"
#include "kinds/arrays/array_snapshot.h"
#include "kinds/stencils/field_writers.h"

#include <fmt/format.h>

namespace tessera {
namespace {

using array::cellsIn;
using array::Table;

constexpr Index kExportPieceCells = Index{1} << 20;
array::Recipe recipeOfOptions(const SourceText& source, const ModelOptions& options) {
    array::Recipe recipe{source.name(), source.text(), options.call.value_or("")};
    for (const auto& [name, value] : options.parameters) {
        recipe.settings[name] = value;
    }
    for (const auto& [name, path] : options.starts) {
        recipe.starts[name] = readTable(path);
    }
    return recipe;
}

} // namespace

EmbeddedFiles shippedPrograms() {
    return programFiles();
}

array::Recipe shippedProgram(const std::string& name) {
    const EmbeddedFiles files = shippedPrograms();
    const auto file = std::ranges::find(files, name + ".mo", &EmbeddedFile::name);
    if (file == files.end()) {
        throw InputError("there is no shipped program " + inQuotes(name));
    }
    return {std::string(file->name), std::string(file->bytes)};
}

std::shared_ptr<const Table> readTable(const std::filesystem::path& path) {
    const FieldArray file = readFieldFile(path);
    const Index count = cellsIn(file.shape);
    const CellArray cells = CellArray::packed(file.cells.data(), file.storage, {count, 1, 1});
    Table table{isWhole(file.storage) ? array::Type::Integer : array::Type::Real, file.shape,
                std::vector<array::Cell>(count)};
    for (Index at = 0; at < count; ++at) {
        table.cells[at] = cells.visit({at, 0, 0}, [](const auto* stored) {
            if constexpr (std::is_integral_v<std::remove_pointer_t<decltype(stored)>>) {
                return array::Cell{*stored};
            } else {
                return array::Cell{.real = *stored};
            }
        });
    }
    const auto isTruth = [](array::Cell cell) { return cell.whole == 0 || cell.whole == 1; };
    if (isWhole(file.storage) && std::ranges::all_of(table.cells, isTruth)) {
        table.type = array::Type::Boolean;
    }
    return std::make_shared<const Table>(std::move(table));
}

std::optional<Scenario> loadArrayScenario(const ModelOptions& options, const Progress& progress) {
    const std::filesystem::path path = options.source.value_or("");
    if (std::optional<Scenario> saved = readArraySnapshot(path, progress)) {
        options.allowOnly({}, "a snapshot of an array program");
        return saved;
    }
    if (const std::optional<SourceText> source = findSource(path, ".mo", shippedPrograms())) {
        options.allowOnly({"--call", "--set", "--size", "--start"}, "an array program");
        return scenarioOfSize(recipeOfOptions(*source, options),
                              options.size ? parseSides(*options.size) : std::vector<Index>());
    }
    if (options.call) {
        throw InputError("--call applies only to a .mo file");
    }
    return std::nullopt;
}

Scenario scenarioOf(std::shared_ptr<const ArrayModel> model) {
    return {.model = std::move(model),
            .fill = [](Simulation& simulation) { simulation.arrays()->restart(); }};
}

Scenario scenarioOfSize(array::Recipe recipe, const std::vector<Index>& sides) {
    for (const Index side : sides) {
        if (side != sides.front()) {
            throw InputError("an array program's size is its input n, which is one number");
        }
        recipe.settings["n"] = static_cast<double>(side);
    }
    return scenarioOf(std::make_shared<ArrayModel>(std::move(recipe)));
}

void exportArray(const std::filesystem::path& path, const ArraySimulation& simulation,
                 Index layer) {
    const std::vector<Index> shape = simulation.shapeOf(layer);
    if (shape.empty()) {
        throw InputError(layer < std::ssize(simulation.shown())
                             ? simulation.shown()[layer].name +
                                   " exists only while its function runs"
                             : "this program has no array to save");
    }
    const array::Type type = simulation.typeOf(layer);
    AtomicFile file(path);
    file.write(npyHeader(std::array{"|b1", "<i8", "<f8"}.at(static_cast<int>(type)), shape));
    for (Index first = 0; first < cellsIn(shape); first += kExportPieceCells) {
        const std::vector<array::Cell> cells =
            simulation.read(layer, first, std::min(kExportPieceCells, cellsIn(shape) - first));
        const CellArray words =
            CellArray::packed(cells.data(), Storage::I64, {std::ssize(cells), 1, 1});
        file.write(type == array::Type::Boolean ? convertedCells(words, Storage::U8)
                                                : packCells(words));
    }
    file.commit();
}

} // namespace tessera
