#pragma once

// A .tessera file that holds a family's own keys and chunks. See docs/snapshots.md.

#include "model/simulation.h"

#include <filesystem>

namespace tessera {

/// Throws InputError.
void requireUndamaged(bool sound);

struct ChunkSnapshot {
    /// The header's lines that are the family's own, in order.
    std::vector<std::pair<std::string, std::string>> keys;
    Index generation = 0;
    struct Packed {
        std::string bytes;
        bool holdsDifferences;
    };
    std::vector<Packed> chunks;

    Index bytes() const;
    /// Throws InputError if it is missing or damaged.
    Chunk chunk(Index index) const;
    /// From the chunk with this number on. The caller checks that they were a whole state.
    void restore(Simulation& simulation, Index first = 0) const;
};

/// Nothing if the path is no snapshot, or one of another family. Throws InputError if it is
/// damaged, and Error if `progress` cancels.
std::optional<ChunkSnapshot> readChunkSnapshot(const std::filesystem::path& path,
                                               std::string_view family,
                                               const Progress& progress = {});

struct ChunkSource {
    std::vector<std::pair<std::string, std::string>> keys;
    Index generation = 0;
    Index count = 0;
    std::function<Chunk(Index)> chunk;
    /// So many of the last chunks are a log, of entries of three numbers, that only ever grows.
    /// Only its last chunk changes, so a caller that saves often can keep the others' records.
    Index logChunks = 0;
    std::vector<std::string>* keptLog = nullptr;
};

/// Atomically. A value of several lines repeats its key. Returns false, leaving any old file as it
/// was, if `progress` cancels.
bool saveChunkSnapshot(const std::filesystem::path& path, std::string_view family,
                       const ChunkSource& source, const Progress& progress = {});

} // namespace tessera
