#include "model/record.h"

#include "base/errors.h"

#include <zstd.h>

#include <bit>

namespace tessera {
namespace {

static_assert(std::endian::native == std::endian::little);
constexpr std::size_t kLogRowWords = 3;

} // namespace

void requireUndamaged(bool sound) {
    if (!sound) {
        throw InputError("the snapshot is damaged");
    }
}

Record Record::packed() && {
    constexpr int kFastLevel = 1;
    if (isPacked || type == Type::Bounds) {
        return std::move(*this);
    }
    if (type == Type::Log) {
        // Each word less that of the row before. A steady run then takes next to no room.
        auto words = itemsIn<std::uint64_t>(bytes);
        for (std::size_t at = words.size(); at-- > kLogRowWords;) {
            words[at] -= words[at - kLogRowWords];
        }
        bytes = rawBytesOf(std::span(words));
    }
    std::string frame(ZSTD_compressBound(bytes.size()), '\0');
    const std::size_t size =
        ZSTD_compress(frame.data(), frame.size(), bytes.data(), bytes.size(), kFastLevel);
    if (ZSTD_isError(size) != 0) {
        throw Error(std::string("cannot compress a snapshot: ") + ZSTD_getErrorName(size));
    }
    frame.resize(size);
    if (size < frame.capacity() / 8 * 7) {
        frame.shrink_to_fit();
    }
    return {type, std::move(place), std::move(frame), true};
}

Record Record::unpacked() const {
    if (!isPacked) {
        return *this;
    }
    const auto size = ZSTD_getFrameContentSize(bytes.data(), bytes.size());
    requireUndamaged(size <= kRecordLimit);
    std::string plain(size, '\0');
    requireUndamaged(ZSTD_decompress(plain.data(), size, bytes.data(), bytes.size()) == size);
    if (type == Type::Log) {
        auto words = itemsIn<std::uint64_t>(plain);
        for (std::size_t at = kLogRowWords; at < words.size(); ++at) {
            words[at] += words[at - kLogRowWords];
        }
        plain = rawBytesOf(std::span(words));
    }
    return {type, place, std::move(plain)};
}

} // namespace tessera
