#include "runner/array_scenario.h"

#include "arrays/array_simulation.h"
#include "core/files.h"
#include "embedded/program_files.h"
#include "fields/host_cells.h"
#include "formats/chunk_snapshot.h"
#include "formats/field_readers.h"
#include "formats/field_writers.h"

#include <fmt/format.h>

#include <sstream>

namespace tessera {
namespace {

using array::cellsIn;
using array::Table;

constexpr std::string_view kArrayFamily = "arrays";
constexpr Index kTableChunkCells = Index{1} << 20;
constexpr std::array kCellTypes{array::Type::Boolean, array::Type::Integer, array::Type::Real};

/// From "TYPE SIZE...", and the chunks from `next` on.
std::shared_ptr<const Table> tableFrom(std::istream& words, const ChunkSnapshot& saved,
                                       Index& next) {
    std::string type;
    words >> type;
    const auto* known = std::ranges::find(kCellTypes, type, array::nameOf);
    requireUndamaged(known != kCellTypes.end());
    Table table{*known, {std::istream_iterator<Index>(words), {}}};
    double cells = 1;
    for (const Index size : table.shape) {
        requireUndamaged(size >= 0);
        cells *= static_cast<double>(size);
    }
    while (static_cast<double>(table.cells.size()) < cells) {
        for (const std::uint64_t word : saved.chunk(next++)) {
            table.cells.push_back({static_cast<Index>(word)});
        }
    }
    requireUndamaged(static_cast<double>(table.cells.size()) == cells);
    return std::make_shared<const Table>(std::move(table));
}

array::Recipe recipeOfSnapshot(const ChunkSnapshot& saved, const std::string& name) {
    array::Recipe recipe{name};
    Index next = 0;
    for (const auto& [key, value] : saved.keys) {
        std::istringstream words(value);
        std::string first;
        words >> first;
        if (key == "definition") {
            recipe.text += value + '\n';
        } else if (key == "call") {
            recipe.call = value;
        } else if (key == "set") {
            const auto number = parseNumber<double>(trimmed(value.substr(first.size())));
            requireUndamaged(number.has_value());
            recipe.settings[first] = *number;
        } else if (key == "start") {
            recipe.starts[first] = tableFrom(words, saved, next);
        }
    }
    requireUndamaged(next == std::ssize(saved.chunks));
    return recipe;
}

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
    if (const std::optional<ChunkSnapshot> saved =
            readChunkSnapshot(path, kArrayFamily, progress)) {
        options.allowOnly({}, "a snapshot of an array program");
        Scenario scenario = scenarioOfSize(recipeOfSnapshot(*saved, path), {});
        scenario.generation = saved->generation;
        scenario.replays = true;
        return scenario;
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

bool saveArraySnapshot(const std::filesystem::path& path, const ArrayModel& model, Index generation,
                       const Progress& progress) {
    const array::Recipe& recipe = model.recipe();
    ChunkSource source{{{"call", recipe.call}, {"definition", recipe.text}}, generation};
    for (const auto& [name, number] : recipe.settings) {
        source.keys.emplace_back("set", fmt::format("{} {}", name, number));
    }
    std::vector<std::span<const array::Cell>> pieces;
    for (const auto& [name, table] : recipe.starts) {
        source.keys.emplace_back("start", fmt::format("{} {} {}", name, nameOf(table->type),
                                                      fmt::join(table->shape, " ")));
        for (Index first = 0; first < std::ssize(table->cells); first += kTableChunkCells) {
            pieces.emplace_back(&table->cells[first],
                                std::min(kTableChunkCells, std::ssize(table->cells) - first));
        }
    }
    source.count = std::ssize(pieces);
    source.chunk = [&](Index index) {
        Chunk chunk(pieces[index].size());
        std::ranges::transform(pieces[index], chunk.begin(), &array::Cell::whole);
        return chunk;
    };
    return saveChunkSnapshot(path, kArrayFamily, source, progress);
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
    for (Index first = 0; first < cellsIn(shape); first += kTableChunkCells) {
        const std::vector<array::Cell> cells =
            simulation.read(layer, first, std::min(kTableChunkCells, cellsIn(shape) - first));
        const CellArray words =
            CellArray::packed(cells.data(), Storage::I64, {std::ssize(cells), 1, 1});
        file.write(type == array::Type::Boolean ? convertedCells(words, Storage::U8)
                                                : packCells(words));
    }
    file.commit();
}

} // namespace tessera
