#pragma once

#include "base/big_count.h"
#include "base/byte_source.h"
#include "base/files.h"
#include "base/threads/ordered_work.h"
#include "model/record.h"

namespace tessera {

// .tessera files, as docs/snapshots.md lays them out.

inline constexpr std::string_view kSnapshotMagic = "\x89TESSERA";

/// The lines of a header, in order. A value of several lines repeats its key.
using Keys = std::vector<std::pair<std::string, std::string>>;
std::string textOf(const Keys& keys);
Keys keysIn(std::string_view text);

/// What all the snapshots of one kind of model have in common.
struct SnapshotLayout {
    std::string_view family;
    /// The first version of the format that has every type of record that this kind writes.
    std::uint64_t version;
    /// Whether the file ends in a list of its Bits, so that ranks can each read their own.
    bool hasDirectory = false;
};

/// Where a record of Bits lies in a file.
struct DirectoryEntry {
    Region region;
    Index offset = 0;
};

/// A record as a file holds it, with its length and hash.
std::string framed(Record record);
/// Undoes `framed`. Throws InputError if the record is damaged.
Record unframed(std::string_view bytes);

/// Replaces a file atomically, and compresses its records on several threads. Failures throw Error,
/// though perhaps only from a later call.
class SnapshotWriter {
public:
    SnapshotWriter(const std::filesystem::path& path, const SnapshotLayout& layout,
                   const BigCount& generation, const Keys& keys);

    void add(Record record);
    /// Leaves room for records that another process writes to `unfinishedPath`, and returns where
    /// they start. Their entries count from there.
    Index leaveRoom(std::span<const DirectoryEntry> entries, Index bytes);
    std::filesystem::path unfinishedPath() const { return absolute(file_.temporaryPath()); }
    void commit();

private:
    void write(const std::string& bytes);
    /// Takes the record without its bytes, and the whole of it as the file holds it.
    void append(const Record& record, const std::string& bytes);

    AtomicFile file_;
    bool hasDirectory_;
    Index offset_ = 0;
    std::vector<DirectoryEntry> entries_;
    /// Declared last, since its threads use the other members.
    OrderedWork work_;
};

/// Reads a file in order, and checks each part before it believes it. Throws InputError.
class SnapshotReader {
public:
    explicit SnapshotReader(ByteSource source);

    const Keys& keys() const { return keys_; }
    const BigCount& generation() const { return generation_; }
    /// The next record, still packed, or nothing at the end of the file.
    std::optional<Record> next();
    /// Whether the file has ended in a directory that suits it.
    bool sawDirectory() const { return sawDirectory_; }

private:
    std::string take(std::size_t count);
    std::string takeFramed();
    void require(bool sound) const;

    ByteSource source_;
    Index offset_ = 0;
    std::uint64_t version_ = 0;
    Keys keys_;
    BigCount generation_;
    Index chunks_ = 0;
    std::vector<DirectoryEntry> entries_;
    bool sawDirectory_ = false;
};

/// The entries of a file that has a directory, and last an empty one for the directory itself.
/// It reads only the file's end. Throws InputError if that is damaged.
std::vector<DirectoryEntry> readDirectory(const std::filesystem::path& path);

} // namespace tessera
