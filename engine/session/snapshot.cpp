#include "session/snapshot.h"

#include "base/errors.h"
#include "device/host/host_memory.h"
#include "kinds/arrays/array_simulation.h"
#include "kinds/arrays/array_snapshot.h"
#include "kinds/automata/formats/pattern_writer.h"
#include "kinds/membranes/membrane_scenario.h"
#include "kinds/membranes/membrane_simulation.h"
#include "kinds/stencils/field_snapshot.h"

#include <zstd.h>

#include <atomic>
#include <future>

namespace tessera {
namespace {

std::size_t checkZstd(std::size_t result) {
    if (ZSTD_isError(result) != 0) {
        throw Error(std::string("cannot compress or expand a snapshot: ") +
                    ZSTD_getErrorName(result));
    }
    return result;
}

class PackedChunks {
public:
    explicit PackedChunks(std::vector<Chunk> chunks) {
        for (const Chunk& chunk : chunks) {
            bytes_ += static_cast<Index>(std::span(chunk).size_bytes());
        }
        packed_ = std::async(std::launch::async, &PackedChunks::pack, this, std::move(chunks));
    }
    PackedChunks(const PackedChunks&) = delete;
    PackedChunks& operator=(const PackedChunks&) = delete;
    ~PackedChunks() { abandoned_ = true; }

    Index bytes() const { return bytes_; }

    void restore(Simulation& simulation) const {
        Index index = 0;
        for (const Packed& packed : packed_.get()) {
            Chunk chunk(packed.words);
            checkZstd(ZSTD_decompress(chunk.data(), std::span(chunk).size_bytes(),
                                      packed.bytes.data(), packed.bytes.size()));
            simulation.restoreChunk(index++, chunk);
        }
    }

private:
    struct Packed {
        std::size_t words;
        std::string bytes;
    };

    std::vector<Packed> pack(std::vector<Chunk> chunks) {
        constexpr int kFastLevel = 1;
        std::vector<Packed> packed;
        std::string buffer;
        for (auto next = chunks.begin(); next != chunks.end() && !abandoned_; ++next) {
            const Chunk chunk = std::move(*next);
            const std::size_t before = std::span(chunk).size_bytes();
            buffer.resize(ZSTD_compressBound(before));
            const std::size_t after = checkZstd(
                ZSTD_compress(buffer.data(), buffer.size(), chunk.data(), before, kFastLevel));
            packed.push_back({chunk.size(), buffer.substr(0, after)});
            bytes_ += static_cast<Index>(after) - static_cast<Index>(before);
        }
        return packed;
    }

    std::atomic<Index> bytes_ = 0;
    std::atomic<bool> abandoned_ = false;
    /// Last, since destroying it waits for the thread that uses the others.
    std::shared_future<std::vector<Packed>> packed_;
};

} // namespace

double snapshotBytes(const Simulation& simulation) {
    if (const FieldSimulation* fields = simulation.fields()) {
        return fields->schema().stateBytes();
    }
    if (const MembraneSimulation* membranes = simulation.membranes()) {
        return membranes->stateBytes();
    }
    if (const ArraySimulation* arrays = simulation.arrays()) {
        return arrays->stateBytes();
    }
    return stateBytes(simulation.grid()->extent(), simulation.grid()->stateCount());
}

bool saveState(const std::filesystem::path& path, const Model& model, const Simulation& simulation,
               const std::vector<std::string>& comments, const Progress& progress) {
    if (const MembraneModel* system = model.membranes()) {
        return saveMembraneSnapshot(path, *system, simulation, progress);
    }
    if (const ArrayModel* program = model.arrays()) {
        return saveArraySnapshot(path, *program, simulation, simulation.generation(), progress);
    }
    return model.fields() != nullptr
               ? saveFieldSnapshot(path, *model.fields(), *simulation.fields(), progress)
               : savePattern(path, sourceOf(model, *simulation.grid(), comments), progress);
}

std::optional<Scenario> takeSnapshot(std::shared_ptr<const Model> model,
                                     const Simulation& simulation, const Interrupt& interrupt) {
    requireMemory("a snapshot", snapshotBytes(simulation), availableHostMemory());
    std::vector<Chunk> chunks;
    for (Index index = 0; index < simulation.chunkCount(); ++index) {
        if (index > 0 && interrupt && interrupt()) {
            return std::nullopt;
        }
        chunks.push_back(simulation.saveChunk(index));
    }
    const auto packed = std::make_shared<const PackedChunks>(std::move(chunks));
    return Scenario{.model = std::move(model),
                    .generation = simulation.generation(),
                    .fill = [packed](Simulation& target) { packed->restore(target); },
                    .bytes = [packed] { return packed->bytes(); }};
}

} // namespace tessera
