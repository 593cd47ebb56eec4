#include "model/chunk_snapshot.h"

#include "base/errors.h"
#include "base/files.h"
#include "model/snapshot_format.h"

#include <fmt/format.h>
#include <zstd.h>

namespace tessera {

namespace {

constexpr std::size_t kLogEntryWords = 3;

std::string recordOf(snapshot::Kind kind, const Chunk& chunk) {
    return snapshot::framed(kind, snapshot::compressed({reinterpret_cast<const char*>(chunk.data()),
                                                        std::span(chunk).size_bytes()}));
}

/// Each number less that of the entry before. A steady run then takes next to no room.
std::string logRecordOf(Chunk chunk) {
    for (std::size_t at = chunk.size(); at-- > kLogEntryWords;) {
        chunk[at] -= chunk[at - kLogEntryWords];
    }
    return recordOf(snapshot::Kind::Differences, chunk);
}

} // namespace

void requireUndamaged(bool sound) {
    if (!sound) {
        throw InputError("the snapshot is damaged");
    }
}

Index ChunkSnapshot::bytes() const {
    Index total = 0;
    for (const Packed& chunk : chunks) {
        total += std::ssize(chunk.bytes);
    }
    return total;
}

Chunk ChunkSnapshot::chunk(Index index) const {
    requireUndamaged(index < std::ssize(chunks));
    const std::string& packed = chunks[index].bytes;
    const auto size = ZSTD_getFrameContentSize(packed.data(), packed.size());
    requireUndamaged(size <= snapshot::kRecordLimit && size % sizeof(Chunk::value_type) == 0);
    Chunk words(size / sizeof(Chunk::value_type));
    requireUndamaged(ZSTD_decompress(words.data(), size, packed.data(), packed.size()) == size);
    for (std::size_t at = kLogEntryWords; chunks[index].holdsDifferences && at < words.size();
         ++at) {
        words[at] += words[at - kLogEntryWords];
    }
    return words;
}

void ChunkSnapshot::restore(Simulation& simulation, Index first) const {
    requireUndamaged(first < std::ssize(chunks));
    for (Index index = first; index < std::ssize(chunks); ++index) {
        simulation.restoreChunk(index - first, chunk(index));
    }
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
        const snapshot::Kind kind = file->next(progress);
        file->records().require(kind == snapshot::Kind::Chunk ||
                                kind == snapshot::Kind::Differences);
        found.chunks.push_back({file->records().contents(), kind == snapshot::Kind::Differences});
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
    file.write(snapshot::fileStart(header, snapshot::kVersion));
    std::vector<std::string> ownLog;
    std::vector<std::string>& log = source.keptLog != nullptr ? *source.keptLog : ownLog;
    const Index logStart = chunks - source.logChunks;
    for (Index index = 0; index < logStart; ++index) {
        if (progress && progress(shareOf(index, logStart))) {
            return false;
        }
        file.write(recordOf(snapshot::Kind::Chunk, source.chunk(index)));
    }
    log.resize(
        std::clamp<Index>(std::min(std::ssize(log), source.logChunks) - 1, 0, source.logChunks));
    while (std::ssize(log) < source.logChunks) {
        log.push_back(logRecordOf(source.chunk(logStart + std::ssize(log))));
    }
    file.write(fmt::to_string(fmt::join(log, "")));
    file.commit();
    return true;
}

} // namespace tessera
