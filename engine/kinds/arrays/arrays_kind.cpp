#include "embedded/program_files.h"
#include "kinds/arrays/array_simulation.h"
#include "kinds/arrays/modelica/expression_parser.h"
#include "model/kind.h"

#include <sstream>

namespace tessera {
namespace {

using array::Table;

constexpr std::array kCellTypes{array::Type::Boolean, array::Type::Integer, array::Type::Real};

/// From "TYPE SIZE...", and the chunks from `next` on.
std::shared_ptr<const Table> tableFrom(std::istream& words, const SavedState& saved, Index& next) {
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
        requireUndamaged(next < std::ssize(saved.records));
        std::ranges::copy(itemsIn<array::Cell>(saved.records[next++].unpacked().bytes),
                          std::back_inserter(table.cells));
    }
    requireUndamaged(static_cast<double>(table.cells.size()) == cells);
    return std::make_shared<const Table>(std::move(table));
}

/// `next` is left at the first chunk of the state.
array::Recipe recipeOfSnapshot(const SavedState& saved, const std::string& name, Index& next) {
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
std::optional<Index> stepOfState(const SavedState& saved, const ArrayModel& model) {
    const std::optional<std::string> key = saved.valueOf("state");
    if (!key) {
        return std::nullopt;
    }
    Index step = -1;
    std::uint64_t digest = 0;
    std::istringstream(*key) >> step >> digest;
    requireUndamaged(step >= 0 && step <= saved.generation);
    return digest == model.program()->layoutDigest() ? std::optional(step) : std::nullopt;
}

void advanceTo(Simulation& simulation, Index generation, const Interrupt& interrupt) {
    if (simulation.advance(generation - simulation.clock(), interrupt).stop == Stop::Interrupted) {
        throw Cancelled();
    }
}

Scenario scenarioOfSavedProgram(const Source& source) {
    const auto saved = std::make_shared<const SavedState>(source);
    Index first = 0;
    const auto model =
        std::make_shared<const ArrayModel>(recipeOfSnapshot(*saved, source.name(), first));
    const std::optional<Index> step = stepOfState(*saved, *model);
    Scenario scenario = startOf(model);
    scenario.generation = saved->generation;
    if (step) {
        scenario.bytes = [saved] { return saved->bytes(); };
        scenario.fill = [saved, first](Simulation& simulation) {
            saved->restoreChunks(simulation, first);
            requireUndamaged(simulation.expect<ChunkedSimulation>().chunkCount() ==
                             std::ssize(saved->records) - first);
        };
    }
    scenario.catchUp = [model, from = step.value_or(0), to = saved->generation](
                           Simulation& simulation, const Interrupt& interrupt) {
        try {
            simulation.setGeneration(from);
            advanceTo(simulation, to, interrupt);
        } catch (const SourceError&) {
            // A run that was saved as version 1 may have gone on past a division by zero.
            const auto unchecked = startOf(model->unchecked()).start(simulation.execution());
            advanceTo(*unchecked, to, interrupt);
            copyState(*unchecked, simulation);
        }
    };
    return scenario;
}

class ArraysKind final : public Kind {
public:
    ArraysKind()
        : Kind({.snapshot = {"arrays", 2},
                .noun = "an array program",
                .listing = "programs",
                .extensions = {".mo"},
                .options = {
                    {"--call", "NAME",
                     "The function of a .mo file to run (default: the last that none calls)"}}}) {}

    std::vector<EmbeddedFile> shipped() const override {
        return {programFiles().begin(), programFiles().end()};
    }

    Likeness recognise(std::string_view start) const override {
        return array::syntax::looksLikeModelica(start) ? Likeness::Certain : Likeness::None;
    }

    Scenario load(const Source& source, const ModelOptions& options,
                  const Loading& /*loading*/) const override {
        if (source.isSnapshot()) {
            options.allowOnly({}, "a snapshot of an array program");
            return naming(source.name(), [&] { return scenarioOfSavedProgram(source); });
        }
        options.allowOnly({"--call", "--set", "--size", "--start"}, facts().noun);
        array::Recipe recipe{source.name(), source.text().text(),
                             options.valueOf("--call").value_or("")};
        for (const auto& [name, value] : options.parameters) {
            recipe.settings[name] = value;
        }
        for (const auto& [name, path] : options.starts) {
            recipe.starts[name] = array::readTable(path);
        }
        recipe.setSize(options.size ? parseSides(*options.size) : std::vector<Index>());
        return startOf(std::make_shared<ArrayModel>(std::move(recipe)));
    }
};

} // namespace

const Kind& arraysKind() {
    static const ArraysKind kKind;
    return kKind;
}

} // namespace tessera
