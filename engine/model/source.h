#pragma once

#include "language/source_text.h"
#include "model/scenario.h"

namespace tessera {

/// A file, a shipped model or a pasted text, about to be read. It can be read only once, as it may
/// be a pipe.
class Source {
public:
    /// A file that is compressed with gzip is expanded. Throws InputError if it cannot be read.
    static Source ofFile(const std::filesystem::path& path, const Progress& progress = {});
    Source(std::string name, std::string text);

    /// For messages.
    const std::string& name() const { return name_; }
    /// Nothing unless it is a file.
    const std::optional<std::filesystem::path>& path() const { return path_; }
    /// Its first 64 KiB or more, by which its kind is recognised.
    std::string_view start() const { return start_; }
    bool isSnapshot() const { return start_.starts_with(kSnapshotMagic); }

    /// From its start. The source must outlive the result.
    ByteSource bytes() const;
    /// Throws InputError past 1 MiB.
    SourceText text() const;

private:
    std::string name_;
    std::string start_;
    std::optional<std::filesystem::path> path_;
    ByteSource rest_;
};

/// All of a .tessera file, with its records still packed.
struct SavedState {
    /// Throws InputError, also if the generation is past any that stepping could reach.
    explicit SavedState(const Source& source);

    Keys keys;
    Index generation;
    std::vector<Record> records;

    /// The last value of a key, or nothing.
    std::optional<std::string> valueOf(std::string_view key) const;
    Index bytes() const;
    /// For a ChunkedSimulation, from the chunk with this number on. The caller checks that they
    /// were a whole state.
    void restoreChunks(Simulation& simulation, Index first = 0) const;
};

} // namespace tessera
