#pragma once

#include "kinds/automata/grid_layout.h"

namespace tessera {

/// One generation in host memory, for word_operations.h and the kernels.
struct HostPlanes {
    CellWord* words;
    GridLayout layout;

    CellWord* at(Index word, Index y, int plane) const {
        return words + plane * layout.planeWords() + layout.offsetOf(word, y);
    }
    /// The byte that holds a cell and up to seven neighbours.
    unsigned char* byteAt(Point cell, int plane) const {
        return reinterpret_cast<unsigned char*>(at(wordOf(cell.x), cell.y, plane)) +
               bitOf(cell.x) / 8;
    }
    CellWord load(Index word, Index y, int plane) const { return *at(word, y, plane); }
    void store(Index word, Index y, int plane, CellWord bits) const { *at(word, y, plane) = bits; }
};

/// These walk down columns, so they suit narrow or low regions.
bool isEmpty(const HostPlanes& words, const Region& cells);
Region liveBoundsIn(const HostPlanes& words, const Region& cells);

inline constexpr std::uint64_t kLowBitOfBytes = 0x0101010101010101;

/// Eight bits become the low bits of eight bytes.
constexpr std::uint64_t spreadToBytes(std::uint64_t bits) {
    const std::uint64_t kept = (bits & 0xFFU) * kLowBitOfBytes & 0x8040201008040201;
    return (kept + 0x7F7F7F7F7F7F7F7F) >> 7U & kLowBitOfBytes;
}

} // namespace tessera
