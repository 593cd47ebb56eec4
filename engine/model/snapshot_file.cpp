#include "model/snapshot_file.h"

#include "base/errors.h"
#include "base/text.h"
#include "device/host/processor.h"

#include <fmt/format.h>
#include <xxhash.h>

#include <fstream>

namespace tessera {
namespace {

constexpr std::uint64_t kLastSnapshotVersion = 3;
constexpr std::uint64_t kNodesVersion = 3;
/// More would only wait for the disk.
constexpr int kMostCompressors = 8;
constexpr std::uint64_t kHeaderType = 1;
constexpr std::uint64_t kDirectoryType = 3;

/// Before the contents of each record, of the header and of the directory.
struct RecordFrame {
    std::uint64_t type;
    std::uint64_t bytes;
    std::uint64_t hash;
};

std::string withFrame(std::uint64_t type, std::string_view contents) {
    if (std::ssize(contents) > kRecordLimit) {
        throw Error("the state has too many parts for a snapshot");
    }
    RecordFrame frame{type, contents.size(),
                      XXH3_64bits_withSeed(contents.data(), contents.size(), type)};
    std::string bytes = rawBytesOf(std::span(&frame, 1));
    bytes += contents;
    return bytes;
}

RecordFrame frameAtStartOf(std::string_view bytes) {
    requireUndamaged(bytes.size() >= sizeof(RecordFrame));
    return itemsIn<RecordFrame>(bytes.substr(0, sizeof(RecordFrame))).front();
}

bool suitsItsFrame(std::string_view bytes) {
    const RecordFrame frame = frameAtStartOf(bytes);
    bytes.remove_prefix(sizeof frame);
    return frame.bytes == bytes.size() &&
           frame.hash == XXH3_64bits_withSeed(bytes.data(), bytes.size(), frame.type);
}

/// A chunk's place is its turn in the file, and is not written.
std::size_t storedPlaceWords(Record::Type type) {
    return type == Record::Type::Bits ? 4 : (type == Record::Type::Numbers ? 7 : 0);
}

std::string directoryOf(std::span<const DirectoryEntry> entries, Index ownOffset) {
    return withFrame(kDirectoryType, rawBytesOf(entries) + rawBytesOf(std::span(&ownOffset, 1)));
}

DirectoryEntry entryOf(const Record& cells, Index offset) {
    return {{cells.place.at(0), cells.place.at(1), cells.place.at(2), cells.place.at(3)}, offset};
}

} // namespace

std::string textOf(const Keys& keys) {
    std::string text;
    for (const auto& [key, value] : keys) {
        for (std::string_view rest = value; !rest.empty();) {
            const std::string_view line = rest.substr(0, rest.find('\n'));
            text += fmt::format("{} {}\n", key, line);
            rest.remove_prefix(std::min(line.size() + 1, rest.size()));
        }
    }
    return text;
}

Keys keysIn(std::string_view text) {
    Keys keys;
    while (!text.empty()) {
        const std::string_view line = takeWord(text, "\n");
        const std::string_view key = line.substr(0, line.find(' '));
        keys.emplace_back(key, line.substr(std::min(key.size() + 1, line.size())));
    }
    return keys;
}

std::string framed(Record record) {
    const Record packed = std::move(record).packed();
    return withFrame(static_cast<std::uint64_t>(packed.type),
                     rawBytesOf(std::span(packed.place).first(storedPlaceWords(packed.type))) +
                         packed.bytes);
}

Record unframed(std::string_view bytes) {
    using enum Record::Type;
    const auto type = static_cast<Record::Type>(frameAtStartOf(bytes).type);
    const std::size_t placeBytes = storedPlaceWords(type) * sizeof(Index);
    requireUndamaged((placeBytes > 0 || type == Chunk || type == Log || type == Nodes) &&
                     suitsItsFrame(bytes) && bytes.size() > sizeof(RecordFrame) + placeBytes);
    bytes.remove_prefix(sizeof(RecordFrame));
    return {type, itemsIn<Index>(bytes.substr(0, placeBytes)),
            std::string(bytes.substr(placeBytes)), true};
}

SnapshotWriter::SnapshotWriter(const std::filesystem::path& path, const SnapshotLayout& layout,
                               const BigCount& generation, const Keys& keys)
    : file_(path), hasDirectory_(layout.hasDirectory),
      work_(std::min(coreCount(), kMostCompressors)) {
    const std::string header = fmt::format("family {}\ngeneration {}\n{}", layout.family,
                                           generation.digits(), textOf(keys));
    write(std::string(kSnapshotMagic) + rawBytesOf(std::span(&layout.version, 1)) +
          withFrame(kHeaderType, header));
}

void SnapshotWriter::write(const std::string& bytes) {
    file_.write(bytes);
    offset_ += std::ssize(bytes);
}

void SnapshotWriter::add(Record record) {
    if (record.type != Record::Type::Bounds) {
        work_.add([this, record = std::move(record)]() mutable {
            const Record head{record.type, record.place};
            return [this, head, bytes = framed(std::move(record))] { append(head, bytes); };
        });
    }
}

void SnapshotWriter::append(const Record& record, const std::string& bytes) {
    if (record.type == Record::Type::Bits) {
        entries_.push_back(entryOf(record, offset_));
    }
    if (record.type == Record::Type::Nodes) {
        // Only a file that has these is closed to earlier releases.
        file_.seek(std::ssize(kSnapshotMagic));
        file_.write(rawBytesOf(std::span(&kNodesVersion, 1)));
        file_.seek(offset_);
    }
    write(bytes);
}

Index SnapshotWriter::leaveRoom(std::span<const DirectoryEntry> entries, Index bytes) {
    work_.drain();
    for (const auto& [region, offset] : entries) {
        entries_.push_back({region, offset_ + offset});
    }
    file_.seek(offset_ + bytes);
    return std::exchange(offset_, offset_ + bytes);
}

void SnapshotWriter::commit() {
    work_.drain();
    if (hasDirectory_) {
        write(directoryOf(entries_, offset_));
    }
    file_.commit();
}

SnapshotReader::SnapshotReader(ByteSource source) : source_(std::move(source)) {
    require(take(kSnapshotMagic.size()) == kSnapshotMagic);
    const std::string word = take(sizeof kLastSnapshotVersion);
    require(!word.empty());
    version_ = itemsIn<std::uint64_t>(word).front();
    if (version_ < 1 || version_ > kLastSnapshotVersion) {
        throw InputError(fmt::format("this snapshot is of version {}, and the last known is "
                                     "{}: it is damaged, or needs a later Tessera",
                                     version_, kLastSnapshotVersion));
    }
    const std::string header = takeFramed();
    require(!header.empty() && frameAtStartOf(header).type == kHeaderType && suitsItsFrame(header));
    keys_ = keysIn(std::string_view(header).substr(sizeof(RecordFrame)));
    for (const auto& [key, value] : keys_) {
        if (key == "generation") {
            generation_ = BigCount::parse(value).value_or(-1);
        }
    }
    require(generation_ >= 0);
}

void SnapshotReader::require(bool sound) const {
    if (!sound) {
        throw InputError("the snapshot is cut short or damaged before byte " +
                         formatCount(offset_));
    }
}

/// Reads exactly `count` bytes, or none at the end of the file.
std::string SnapshotReader::take(std::size_t count) {
    std::string bytes(count, '\0');
    const std::size_t taken = source_(bytes);
    offset_ += static_cast<Index>(taken);
    require(taken == count || taken == 0);
    bytes.resize(taken);
    return bytes;
}

std::string SnapshotReader::takeFramed() {
    const std::string frame = take(sizeof(RecordFrame));
    const std::uint64_t bytes = frame.empty() ? 0 : frameAtStartOf(frame).bytes;
    require(bytes <= kRecordLimit);
    return frame + take(bytes);
}

std::optional<Record> SnapshotReader::next() {
    const Index start = offset_;
    const std::string bytes = takeFramed();
    if (bytes.empty()) {
        return std::nullopt;
    }
    require(version_ >= kNodesVersion ||
            static_cast<Record::Type>(frameAtStartOf(bytes).type) != Record::Type::Nodes);
    if (frameAtStartOf(bytes).type == kDirectoryType) {
        require(bytes == directoryOf(entries_, start) && take(1).empty());
        sawDirectory_ = true;
        return std::nullopt;
    }
    Record record = unframed(bytes);
    if (record.type == Record::Type::Bits) {
        entries_.push_back(entryOf(record, start));
    } else if (record.place.empty()) {
        record.place = {chunks_++};
    }
    return record;
}

std::vector<DirectoryEntry> readDirectory(const std::filesystem::path& path) {
    constexpr Index kWord = sizeof(Index);
    constexpr Index kFrame = sizeof(RecordFrame);
    const auto size = static_cast<Index>(file_size(path));
    std::ifstream file(path, std::ios::binary);
    const auto bytesFrom = [&](Index offset) {
        requireUndamaged(offset > 0 && offset < size && size - offset <= kRecordLimit + kFrame);
        std::string bytes(size - offset, '\0');
        requireUndamaged(!file.seekg(offset).read(bytes.data(), std::ssize(bytes)).fail());
        return bytes;
    };
    const Index start = itemsIn<Index>(bytesFrom(size - kWord)).front();
    const std::string directory = bytesFrom(start);
    requireUndamaged(std::ssize(directory) >= kFrame + kWord);
    auto entries =
        itemsIn<DirectoryEntry>(directory.substr(kFrame, directory.size() - kFrame - kWord));
    requireUndamaged(directoryOf(entries, start) == directory);
    entries.push_back({{}, start});
    for (std::size_t index = 0; index + 1 < entries.size(); ++index) {
        const Index first = entries[index].offset;
        const Index end = entries[index + 1].offset;
        requireUndamaged(first > 0 && first < end && end - first <= kRecordLimit + kFrame);
    }
    return entries;
}

} // namespace tessera
