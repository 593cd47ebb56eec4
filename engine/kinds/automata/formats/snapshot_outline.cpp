#include "base/errors.h"
#include "kinds/automata/formats/pattern_reader.h"
#include "model/snapshot_format.h"

#include <fstream>

namespace tessera::snapshot {

std::optional<Outline> outlineOf(const std::filesystem::path& path) {
    std::error_code unknown;
    if (!is_regular_file(path, unknown)) {
        return std::nullopt;
    }
    const auto size = static_cast<Index>(file_size(path));
    std::ifstream file(path, std::ios::binary);
    const auto require = [&](bool sound) {
        if (!sound) {
            throw InputError(path.string() + ": the snapshot is cut short or damaged");
        }
    };
    const auto bytesAt = [&](Index offset, Index count) {
        std::string bytes(count, '\0');
        file.seekg(offset).read(bytes.data(), count);
        return file ? bytes : "";
    };
    if (bytesAt(0, std::ssize(kMagic)) != kMagic) {
        return std::nullopt;
    }
    Outline outline{readPatternFile(path, {.headerOnly = true})};

    constexpr Index kWord = sizeof(Index);
    Index start = 0;
    bytesAt(size - kWord, kWord).copy(reinterpret_cast<char*>(&start), kWord);
    require(start > 0 && start <= size);
    const Index listed = size - start - Index{sizeof(Frame)} - kWord;
    require(listed >= 0 && listed <= kRecordLimit);
    const std::string directory = bytesAt(start, size - start);
    require(!directory.empty());
    std::vector<Entry> entries(listed / sizeof(Entry));
    directory.copy(reinterpret_cast<char*>(entries.data()), entries.size() * sizeof(Entry),
                   sizeof(Frame));
    require(directoryRecord(entries, start) == directory);

    for (std::size_t index = 0; index < entries.size(); ++index) {
        const auto& [region, offset] = entries[index];
        const Index end = index + 1 < entries.size() ? entries[index + 1].offset : start;
        require(offset > 0 && offset < end && end - offset <= kRecordLimit + Index{sizeof(Frame)} &&
                !region.empty() && outline.pattern.box.contains(region));
        outline.pieces.push_back({entries[index], end - offset});
    }
    return outline;
}

} // namespace tessera::snapshot
