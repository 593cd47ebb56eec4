#pragma once

// The records of a .tessera file, as docs/snapshots.md lays them out.

#include "base/text.h"
#include "kinds/automata/formats/pattern_writer.h"

#include <bit>
#include <fstream>

namespace tessera::snapshot {

static_assert(std::endian::native == std::endian::little);

inline constexpr std::string_view kMagic = "\x89TESSERA";
/// A file is written as the first version that has all its kinds of record.
inline constexpr std::uint64_t kFirstVersion = 1;
inline constexpr std::uint64_t kVersion = 2;

enum class Kind : std::uint64_t {
    Header = 1,
    Piece = 2,
    Directory = 3,
    FieldPiece = 4,
    Chunk = 5,
    Differences = 6
};

/// Before each record's contents.
struct Frame {
    Kind kind;
    std::uint64_t bytes;
    /// Of the contents, seeded with the kind.
    std::uint64_t hash;
};

/// Where a piece's record is. The directory lists them all, and ends with its own offset.
struct Entry {
    Region region;
    Index offset = 0;

    bool operator==(const Entry&) const = default;
};

/// No record is longer, nor any piece once it is expanded.
inline constexpr Index kRecordLimit = Index{64} << 20;

std::uint64_t hashOf(Kind kind, std::string_view contents);

std::string framed(Kind kind, const std::string& contents);
/// One zstd frame.
std::string compressed(std::string_view bytes);

template <class Item> std::string rawBytesOf(const Item& item) {
    return {reinterpret_cast<const char*>(&item), sizeof item};
}

/// Reads the records in order, and checks each before it believes it. Throws InputError.
class RecordReader {
public:
    /// `take` fills a buffer, or returns false at the end. This reads as far as the header.
    explicit RecordReader(std::function<bool(std::span<char>)> take);

    Kind next();
    /// Of the last record.
    const std::string& contents() const { return contents_; }
    Index offset() const { return offset_; }
    void require(bool sound) const;
    void requireEnd() const;

    /// Calls `visit` for each line of the header, while that is the last record.
    void forEachKey(
        const std::function<void(std::string_view key, std::string_view value)>& visit) const;

private:
    std::string takeBytes(std::size_t count);
    template <class Value> Value takeValue();

    std::function<bool(std::span<char>)> take_;
    Index offset_ = 0;
    std::string contents_;
};

/// A header's line for each of the text's.
std::string linesOf(std::string_view key, std::string_view text);
/// All that comes before the second record.
std::string fileStart(const std::string& header, std::uint64_t version = kFirstVersion);

/// The records of a file, after its header.
class FamilyFile {
public:
    /// Null unless the path is a snapshot of this family.
    static std::unique_ptr<FamilyFile> open(const std::filesystem::path& path,
                                            std::string_view family);

    RecordReader& records() { return records_.value(); }
    Index size() const { return size_; }
    /// Reads the next record. Throws Error if `progress` cancels.
    Kind next(const Progress& progress);

    template <class Number> Number number(std::string_view digits) {
        const std::optional<Number> parsed = parseNumber<Number>(digits);
        records().require(parsed.has_value());
        return parsed.value_or(0);
    }

private:
    std::ifstream file_;
    Index size_ = 0;
    std::optional<RecordReader> records_;
};

// These give whole records, so that several processes can each write some.

/// With all that comes before it.
std::string headerRecord(const PatternSource& source);
/// Empty if every cell is dead.
std::string pieceRecord(const Bitmap& cells, int states);
std::string directoryRecord(std::span<const Entry> entries, Index ownOffset);

/// A piece's entry, and the length of its record.
struct Span {
    Entry entry;
    Index bytes = 0;
};

/// All of a snapshot but its cells.
struct Outline {
    Pattern pattern;
    std::vector<Span> pieces;
};

/// Nothing if the path is not a snapshot. This and the next throw InputError if it is damaged.
std::optional<Outline> outlineOf(const std::filesystem::path& path);
Bitmap cellsOfRecord(std::string_view record, const Entry& entry, int states);

} // namespace tessera::snapshot
