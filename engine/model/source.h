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
    /// The file's path. Unset for a shipped model or a pasted text.
    const std::optional<std::filesystem::path>& path() const { return path_; }
    /// The first 64 KiB or more, from which the kind of model is recognised.
    std::string_view start() const { return start_; }
    bool isSnapshot() const { return start_.starts_with(kSnapshotMagic); }

    /// A reader of all the bytes, from the start. The source must outlive it.
    ByteSource bytes() const;
    /// The whole source as a program's text. Throws InputError past 1 MiB.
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
    /// Restores a ChunkedSimulation from the chunks numbered `first` and up. The caller checks that
    /// they made a whole state.
    void restoreChunks(Simulation& simulation, Index first = 0) const;
};

} // namespace tessera
