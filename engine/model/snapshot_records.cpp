#include "base/text.h"
#include "device/host/host_memory.h"
#include "kinds/automata/formats/pattern_draft.h"
#include "model/snapshot_format.h"

#include <fmt/format.h>
#include <xxhash.h>
#include <zstd.h>

namespace tessera::snapshot {

std::uint64_t hashOf(Kind kind, std::string_view contents) {
    return XXH3_64bits_withSeed(contents.data(), contents.size(), static_cast<std::uint64_t>(kind));
}

std::string framed(Kind kind, const std::string& contents) {
    if (std::ssize(contents) > kRecordLimit) {
        throw Error("the state has too many parts for a snapshot");
    }
    return rawBytesOf(Frame{kind, contents.size(), hashOf(kind, contents)}) + contents;
}

std::string compressed(std::string_view bytes) {
    constexpr int kFastLevel = 1;
    std::string packed(ZSTD_compressBound(bytes.size()), '\0');
    const std::size_t size =
        ZSTD_compress(packed.data(), packed.size(), bytes.data(), bytes.size(), kFastLevel);
    if (ZSTD_isError(size) != 0) {
        throw Error(fmt::format("cannot compress a snapshot: {}", ZSTD_getErrorName(size)));
    }
    packed.resize(size);
    return packed;
}

std::string RecordReader::takeBytes(std::size_t count) {
    std::string bytes(count, '\0');
    if (!take_(bytes)) {
        throw InputError("the snapshot is cut short or damaged");
    }
    offset_ += std::ssize(bytes);
    return bytes;
}

template <class Value> Value RecordReader::takeValue() {
    std::array<char, sizeof(Value)> bytes{};
    takeBytes(bytes.size()).copy(bytes.data(), bytes.size());
    return std::bit_cast<Value>(bytes);
}

RecordReader::RecordReader(std::function<bool(std::span<char>)> take) : take_(std::move(take)) {
    require(takeBytes(kMagic.size()) == kMagic);
    if (const auto version = takeValue<std::uint64_t>();
        version < kFirstVersion || version > kVersion) {
        throw InputError(fmt::format("this snapshot is of version {}, and the last known is "
                                     "{}: it is damaged, or needs a later Tessera",
                                     version, kVersion));
    }
    require(next() == Kind::Header);
}

Kind RecordReader::next() {
    const auto frame = takeValue<Frame>();
    require(frame.bytes <= kRecordLimit);
    contents_ = takeBytes(frame.bytes);
    require(hashOf(frame.kind, contents_) == frame.hash);
    return frame.kind;
}

void RecordReader::require(bool sound) const {
    if (!sound) {
        throw InputError(
            fmt::format("the snapshot is damaged before byte {}", formatCount(offset_)));
    }
}

void RecordReader::requireEnd() const {
    char more = 0;
    require(!take_({&more, 1}));
}

void RecordReader::forEachKey(
    const std::function<void(std::string_view key, std::string_view value)>& visit) const {
    for (std::string_view rest = contents_; !rest.empty();) {
        const std::string_view line = takeWord(rest, "\n");
        const std::string_view key = line.substr(0, line.find(' '));
        visit(key, line.substr(std::min(key.size() + 1, line.size())));
    }
}

std::string linesOf(std::string_view key, std::string_view text) {
    std::string lines;
    while (!text.empty()) {
        const std::string_view line = text.substr(0, text.find('\n'));
        lines += fmt::format("{} {}\n", key, line);
        text.remove_prefix(std::min(line.size() + 1, text.size()));
    }
    return lines;
}

std::string fileStart(const std::string& header, std::uint64_t version) {
    return std::string(kMagic) + rawBytesOf(version) + framed(Kind::Header, header);
}

std::unique_ptr<FamilyFile> FamilyFile::open(const std::filesystem::path& path,
                                             std::string_view family) {
    std::error_code unknown;
    // A pipe could not be read again as a pattern.
    if (!is_regular_file(path, unknown)) {
        return nullptr;
    }
    auto opened = std::make_unique<FamilyFile>();
    opened->file_.open(path, std::ios::binary);
    const auto take = [&file = opened->file_](std::span<char> bytes) {
        return !file.read(bytes.data(), std::ssize(bytes)).fail();
    };
    if (std::string magic(kMagic.size(), '\0'); !take(magic) || magic != kMagic) {
        return nullptr;
    }
    opened->file_.seekg(0);
    if (('\n' + opened->records_.emplace(take).contents())
            .find(fmt::format("\nfamily {}\n", family)) == std::string::npos) {
        return nullptr;
    }
    opened->size_ = static_cast<Index>(file_size(path));
    requireMemory("reading it", static_cast<double>(opened->size_), availableHostMemory());
    return opened;
}

Kind FamilyFile::next(const Progress& progress) {
    const Kind kind = records().next();
    if (progress && progress(shareOf(records().offset(), size_))) {
        throw Error("it was cancelled");
    }
    return kind;
}

} // namespace tessera::snapshot
