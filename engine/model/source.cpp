#include "model/source.h"

#include "device/host/host_memory.h"

namespace tessera {

Source::Source(std::string name, std::string text)
    : name_(std::move(name)), start_(std::move(text)) {}

Source Source::ofFile(const std::filesystem::path& path, const Progress& progress) {
    Source source(path, std::string(std::size_t{1} << 16U, '\0'));
    source.path_ = path;
    source.rest_ = bytesOfFile(path, progress);
    source.start_.resize(naming(source.name_, [&] { return source.rest_(source.start_); }));
    return source;
}

ByteSource Source::bytes() const {
    return [this, first = bytesOf(start_)](std::span<char> buffer) {
        const std::size_t count = first(buffer);
        return count + (rest_ && count < buffer.size() ? rest_(buffer.subspan(count)) : 0);
    };
}

SourceText Source::text() const {
    // One byte more than is allowed is enough to refuse it.
    std::string text(kLongestSource + 1, '\0');
    text.resize(naming(name_, [&] { return bytes()(text); }));
    return {name_, text};
}

SavedState::SavedState(const Source& source) {
    const Index room = availableHostMemory();
    // A pipe has no size, which then reads as -1.
    std::error_code unknown;
    const auto size = static_cast<Index>(file_size(source.path().value_or(""), unknown));
    SnapshotReader reader(source.bytes());
    keys = reader.keys();
    requireUndamaged(reader.generation() < Index{1} << 62);
    generation = reader.generation().clamped();
    for (Index total = 0; std::optional<Record> record = reader.next();) {
        total += std::ssize(record->bytes) + Index{sizeof(Record)};
        requireMemory("reading it", static_cast<double>(std::max(total, size)), room);
        records.push_back(std::move(*record));
    }
    const std::optional<std::string> chunks = valueOf("chunks");
    requireUndamaged(!chunks || parseNumber<Index>(*chunks) == std::ssize(records));
}

std::optional<std::string> SavedState::valueOf(std::string_view key) const {
    std::optional<std::string> found;
    for (const auto& [name, value] : keys) {
        found = name == key ? value : found;
    }
    return found;
}

Index SavedState::bytes() const {
    Index total = 0;
    for (const Record& record : records) {
        total += std::ssize(record.bytes);
    }
    return total;
}

void SavedState::restoreChunks(Simulation& simulation, Index first) const {
    requireUndamaged(first < std::ssize(records));
    for (const Record& packed : std::span(records).subspan(first)) {
        Record record = packed.unpacked();
        record.place.front() -= first;
        simulation.restore(record);
    }
}

} // namespace tessera
