#include "kinds/arrays/array_snapshot.h"

#include "base/text.h"
#include "kinds/arrays/array_scenario.h"
#include "kinds/arrays/array_simulation.h"
#include "model/chunk_snapshot.h"

#include <fmt/format.h>

#include <iterator>
#include <sstream>

namespace tessera {
namespace {

using array::Table;

constexpr Index kTableChunkCells = Index{1} << 20;
constexpr std::string_view kArrayFamily = "arrays";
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

/// `next` is left at the first chunk of the state.
array::Recipe recipeOfSnapshot(const ChunkSnapshot& saved, const std::string& name, Index& next) {
    array::Recipe recipe{name};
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
    return recipe;
}

/// The step of the saved state. Nothing if there is none, or it is laid out for other code.
std::optional<Index> stepOfState(const ChunkSnapshot& saved, const ArrayModel& model) {
    const auto key =
        std::ranges::find(saved.keys, "state", [](const auto& each) { return each.first; });
    if (key == saved.keys.end()) {
        return std::nullopt;
    }
    Index step = -1;
    std::uint64_t digest = 0;
    std::istringstream(key->second) >> step >> digest;
    requireUndamaged(step >= 0 && step <= saved.generation);
    return digest == model.program()->layoutDigest() ? std::optional(step) : std::nullopt;
}

void advanceTo(Simulation& simulation, Index generation, const Interrupt& interrupt) {
    if (simulation.advance(generation - simulation.generation(), interrupt).stop ==
        Stop::Interrupted) {
        throw Error("it was cancelled");
    }
}

} // namespace

std::optional<Scenario> readArraySnapshot(const std::filesystem::path& path,
                                          const Progress& progress) {
    std::optional<ChunkSnapshot> found = readChunkSnapshot(path, kArrayFamily, progress);
    if (!found) {
        return std::nullopt;
    }
    const auto saved = std::make_shared<const ChunkSnapshot>(std::move(*found));
    Index first = 0;
    const auto model = std::make_shared<const ArrayModel>(recipeOfSnapshot(*saved, path, first));
    const std::optional<Index> step = stepOfState(*saved, *model);
    Scenario scenario = scenarioOf(model);
    scenario.generation = saved->generation;
    if (step) {
        scenario.bytes = [saved] { return saved->bytes(); };
        scenario.fill = [saved, first](Simulation& simulation) {
            saved->restore(simulation, first);
            requireUndamaged(simulation.chunkCount() == std::ssize(saved->chunks) - first);
        };
    }
    scenario.catchUp = [model, from = step.value_or(0), to = saved->generation](
                           Simulation& simulation, const Interrupt& interrupt) {
        try {
            simulation.setGeneration(from);
            advanceTo(simulation, to, interrupt);
        } catch (const SourceError&) {
            // A run that was saved as version 1 may have gone on past a division by zero.
            const auto unchecked = scenarioOf(model->unchecked()).start(simulation.execution());
            advanceTo(*unchecked, to, interrupt);
            copyState(*unchecked, simulation);
        }
    };
    return scenario;
}

bool saveArraySnapshot(const std::filesystem::path& path, const ArrayModel& model,
                       const Simulation& simulation, Index generation, const Progress& progress) {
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
    source.keys.emplace_back(
        "state", fmt::format("{} {}", simulation.generation(), model.program()->layoutDigest()));
    source.count = std::ssize(pieces) + simulation.chunkCount();
    source.chunk = [&](Index index) {
        if (index >= std::ssize(pieces)) {
            return simulation.saveChunk(index - std::ssize(pieces));
        }
        Chunk chunk(pieces[index].size());
        std::ranges::transform(pieces[index], chunk.begin(), &array::Cell::whole);
        return chunk;
    };
    return saveChunkSnapshot(path, kArrayFamily, source, progress);
}

} // namespace tessera
