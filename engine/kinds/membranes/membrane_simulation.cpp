#include "kinds/membranes/membrane_simulation.h"

#include "base/stopwatch.h"
#include "kinds/membranes/families/family.h"
#include "kinds/membranes/pictures.h"

#include <fmt/format.h>

#include <fmt/ranges.h>

namespace tessera {

MembraneSimulation::MembraneSimulation(const MembraneModel& model, const Execution& execution)
    : ChunkedSimulation(execution), system_(model.system_), family_(model.family_),
      launcher_(membrane::makeLauncher(execution)) {}

const membrane::View& MembraneSimulation::view() const {
    return view_ ? *view_ : view_.emplace(makeView());
}

const std::vector<Index>& MembraneSimulation::solutions() const {
    constexpr Index kMostSolutions = 1000;
    if (solutions_) {
        return *solutions_;
    }
    std::vector<Index> leaves;
    if (const membrane::Score score =
            family_ ? family_->scoreAt(*system_, carpet_.steps()) : membrane::Score{};
        score.decided) {
        for (const Index row : view().rowsWithTop(score, kMostSolutions + 1)) {
            leaves.push_back(row + std::ssize(view().outer()) - membrane::kFirstLeaf);
        }
        std::erase(leaves, -1);
        leaves.resize(std::min(std::ssize(leaves), kMostSolutions));
    }
    return solutions_.emplace(std::move(leaves));
}

double MembraneSimulation::stateBytes() const {
    return static_cast<double>(std::span(carpet_.entries()).size_bytes());
}

void MembraneSimulation::forget() {
    carpet_.clear();
    packedCarpet_.clear();
    halted_ = false;
    view_.reset();
    solutions_.reset();
}

void MembraneSimulation::restart() {
    forget();
    setUp();
}

MemoryUse MembraneSimulation::memory() const {
    return MemoryUse{static_cast<Index>(std::span(carpet_.entries()).size_bytes())} +
           launcher_->device().memory();
}

Values MembraneSimulation::values() const {
    Values values = carpet_.descriptors(std::ssize(system_->rules));
    NamedCounts output;
    for (const auto& [object, count] : view().outer()[membrane::kEnvironment].objects) {
        output[system_->objects[object].text()] = count;
    }
    Index held = 0;
    for (const auto& [object, holders] : view().holders()) {
        held += holders;
    }
    const Size table{view().membranes() - 1, std::ssize(system_->objects)};
    values.insert({{"membranes", view().membranes() - (system_->isTissue ? 0 : 1)},
                   {"rules", std::ssize(system_->rules)},
                   {"objects", table.height},
                   {"density", static_cast<double>(held) / std::max(table.area(), 1.0)},
                   {"output", output}});
    if (family_ && family_->scoreAt(*system_, carpet_.steps()).decided) {
        values.merge(family_->answer(output, solutions()));
    }
    return values;
}

void MembraneSimulation::sample(const Viewport& viewport, Residence residence,
                                Samples& samples) const {
    membrane::paintPicture(*this, *launcher_, viewport, residence, samples);
}

Sight MembraneSimulation::sightAt(const FieldView& view, std::optional<Point> point) const {
    constexpr Index kMostObjects = 2000;
    const membrane::System& system = *system_;
    Sight found = point ? membrane::sightAt(*this, membrane::pictureOf(view), *point) : Sight{};
    if (view.position >= this->view().membranes()) {
        found.title = "the last membrane is number " + formatCount(this->view().membranes() - 1);
        return found;
    }
    const membrane::Membrane held = this->view().membraneAt(view.position);
    found.title = titleOf(system, view.position, held);
    if (held.parent != membrane::kEnvironment) {
        found.title += ", within " + formatCount(held.parent);
    }
    std::vector<std::string> items;
    for (const membrane::Amount& amount : held.objects) {
        if (std::ssize(items) == kMostObjects) {
            items.push_back("and " + formatCount(held.objects.distinct() - kMostObjects) + " more");
            break;
        }
        items.push_back(system.textOf(membrane::Multiset({amount})));
    }
    found.details = fmt::to_string(fmt::join(items, ", "));
    return found;
}

void MembraneSimulation::save(const RecordSink& sink) const {
    const auto recordOf = [this](Record::Type type, Index index) {
        const Chunk chunk = saveChunk(index);
        return Record{type, {index}, rawBytesOf(std::span(chunk))};
    };
    const Index carpetStart = chunkCount() - carpetChunks();
    for (Index index = 0; index < carpetStart; ++index) {
        sink(recordOf(Record::Type::Chunk, index));
    }
    // The last one may have grown since.
    packedCarpet_.resize(std::max<std::size_t>(packedCarpet_.size(), 1) - 1);
    for (Index piece = 0; piece < carpetChunks(); ++piece) {
        if (piece == std::ssize(packedCarpet_)) {
            packedCarpet_.push_back(recordOf(Record::Type::Log, carpetStart + piece).packed());
        }
        packedCarpet_[piece].place = {carpetStart + piece};
        sink(packedCarpet_[piece]);
    }
}

Chunk MembraneSimulation::saveChunk(Index /*index*/) const {
    return {static_cast<std::uint64_t>(carpet_.steps())};
}

void MembraneSimulation::restoreChunk(Index index, const Chunk& chunk) {
    if (index != 0 || chunk.size() != 1) {
        throw InputError("the saved state belongs to another system");
    }
    restart();
    for (auto left = static_cast<Index>(chunk.front()); left > 0 && !halted_;) {
        left -= advanceSome(left, {});
    }
}

Index MembraneSimulation::advanceSome(Index steps, const Interrupt& /*interrupt*/) {
    if (halted_) {
        return 0;
    }
    const ScopedTimer timer(ownTimings().evolve);
    const Index before = carpet_.steps();
    view_.reset();
    solutions_.reset();
    const auto stopped = [&](std::string_view cause) {
        return fmt::format("the system stops after step {}: {}", before, cause);
    };
    try {
        carpet_.reserveStep(std::ssize(system_->rules));
        for (const membrane::Firings& firings : stepSome(steps)) {
            halted_ = firings.empty();
            if (halted_) {
                break;
            }
            carpet_.addStep(firings);
            addWork({static_cast<double>(firings.size())});
        }
    } catch (const membrane::CountOverflow&) {
        throw InputError(stopped("a count would overflow its limit of 2^63 - 1"));
    } catch (const MemoryError& error) {
        throw MemoryError(stopped(error.what()));
    } catch (const InputError& error) {
        throw InputError(stopped(error.what()));
    }
    return carpet_.steps() - before;
}

} // namespace tessera
