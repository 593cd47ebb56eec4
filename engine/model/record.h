#pragma once

#include "base/region.h"

#include <cstring>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace tessera {

/// The most bytes that a record may have, packed or not.
inline constexpr Index kRecordLimit = Index{64} << 20;

/// A piece of a state, with its position. A whole state is a stream of these, in a form that every
/// backend and algorithm of the model understands. Switching, history, autosave and .tessera files
/// all use that stream. What is empty has no record.
struct Record {
    /// The numbers are those of docs/snapshots.md.
    enum class Type : std::uint64_t {
        /// The place is a region, and the bytes are its cells' planes of bits.
        Bits = 2,
        /// The place is a layer, a box's first cell and its sides. The bytes are its numbers.
        Numbers = 4,
        /// The place is a number in a sequence, and the bytes are 64-bit words.
        Chunk = 5,
        /// Like Chunk, for rows of three words that differ little from one to the next.
        Log = 6,
        /// There is no place. The bytes are some nodes of a quadtree, which follow any earlier
        /// ones.
        Nodes = 7,
        /// The place is a region that holds all the Bits to come. Files have it in their header.
        Bounds = 100,
    };

    Type type;
    std::vector<Index> place;
    std::string bytes;
    /// Whether the bytes are compressed.
    bool isPacked = false;

    Record packed() &&;
    /// Throws InputError if it is damaged.
    Record unpacked() const;
};

using RecordSink = std::function<void(Record)>;

/// Unless `sound`, throws InputError saying that the snapshot is damaged.
void requireUndamaged(bool sound);

template <class Item> std::string rawBytesOf(std::span<Item> items) {
    return {reinterpret_cast<const char*>(items.data()), items.size_bytes()};
}

/// Throws InputError unless the bytes are a whole number of items.
template <class Item> std::vector<Item> itemsIn(std::string_view bytes) {
    requireUndamaged(bytes.size() % sizeof(Item) == 0);
    std::vector<Item> items(bytes.size() / sizeof(Item));
    bytes.copy(reinterpret_cast<char*>(items.data()), bytes.size());
    return items;
}

} // namespace tessera
