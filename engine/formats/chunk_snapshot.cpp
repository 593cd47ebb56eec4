#include "formats/chunk_snapshot.h"

#include "core/errors.h"
#include "core/files.h"
#include "formats/snapshot_format.h"

#include <fmt/format.h>
#include <zstd.h>

namespace tessera {

void requireUndamaged(bool sound) {
    if (!sound) {
        throw InputError("the snapshot is damaged");
    }
}

Index ChunkSnapshot::bytes() const {
    Index total = 0;
    for (const std::string& chunk : chunks) {
        total += std::ssize(chunk);
    }
    return total;
}

Chunk ChunkSnapshot::chunk(Index index) const {
    requireUndamaged(index < std::ssize(chunks));
    const std::string& packed = chunks[index];
    const auto size = ZSTD_getFrameContentSize(packed.data(), packed.size());
    requireUndamaged(size <= snapshot::kRecordLimit && size % sizeof(Chunk::value_type) == 0);
    Chunk words(size / sizeof(Chunk::value_type));
    requireUndamaged(ZSTD_decompress(words.data(), size, packed.data(), packed.size()) == size);
    return words;
}

void ChunkSnapshot::restore(Simulation& simulation) const {
    for (Index index = 0; index < std::ssize(chunks); ++index) {
        simulation.restoreChunk(index, chunk(index));
    }
    requireUndamaged(simulation.chunkCount() == std::ssize(chunks));
}

std::optional<ChunkSnapshot> readChunkSnapshot(const std::filesystem::path& path,
                                               std::string_view family,
                                               const Progress& progress) try {
    const auto file = snapshot::FamilyFile::open(path, family);
    if (!file) {
        return std::nullopt;
    }
    ChunkSnapshot found;
    Index chunks = -1;
    file->records().forEachKey([&](std::string_view key, std::string_view value) {
        if (key == "generation") {
            found.generation = file->number<Index>(value);
        } else if (key == "chunks") {
            chunks = file->number<Index>(value);
        } else {
            found.keys.emplace_back(key, value);
        }
    });
    file->records().require(found.generation >= 0 && chunks >= 0);
    while (std::ssize(found.chunks) < chunks) {
        found.chunks.push_back(file->next(snapshot::Kind::Chunk, progress));
    }
    file->records().requireEnd();
    return found;
} catch (const InputError& error) {
    throw InputError(path.string() + ": " + error.what());
}

bool saveChunkSnapshot(const std::filesystem::path& path, std::string_view family,
                       const ChunkSource& source, const Progress& progress) {
    const Index chunks = source.count;
    std::string header =
        fmt::format("family {}\ngeneration {}\nchunks {}\n", family, source.generation, chunks);
    for (const auto& [key, value] : source.keys) {
        header += snapshot::linesOf(key, value);
    }
    AtomicFile file(path);
    file.write(snapshot::fileStart(header));
    for (Index index = 0; index < chunks; ++index) {
        if (progress && progress(shareOf(index, chunks))) {
            return false;
        }
        const Chunk chunk = source.chunk(index);
        file.write(
            snapshot::framed(snapshot::Kind::Chunk,
                             snapshot::compressed({reinterpret_cast<const char*>(chunk.data()),
                                                   std::span(chunk).size_bytes()})));
    }
    file.commit();
    return true;
}

} // namespace tessera
