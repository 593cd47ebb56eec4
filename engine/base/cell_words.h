#pragma once

// Cells have a plane of bits for each binary digit of their states. A plane is packed 64 to a word,
// at the same alignment everywhere: cell x is bit (x mod 64) of word floor(x / 64). Copies between
// grids therefore never shift, and a checksum does not depend on how a grid is cut. Device code
// uses these functions too.

#include "base/region.h"

namespace tessera {

using CellWord = std::uint64_t;
using State = std::uint8_t;

inline constexpr int kStateLimit = 256;
inline constexpr int kPlaneLimit = 8;
inline constexpr Index kWordCells = 64;
inline constexpr CellWord kAllCells = ~CellWord{0};

constexpr int planesFor(int states) {
    int planes = 1;
    while (1 << planes < states) {
        ++planes;
    }
    return planes;
}

/// One plane of a word whose cells are all in this state.
constexpr CellWord planeOf(State state, int plane) {
    return ((state >> plane) & 1) != 0 ? kAllCells : 0;
}

constexpr Index wordOf(Index x) {
    return x >> 6;
}

constexpr Index bitOf(Index x) {
    return x & (kWordCells - 1);
}

/// How many words a row of the region touches.
constexpr Index wordsAcross(const Region& region) {
    return region.empty() ? 0 : wordOf(region.right - 1) - wordOf(region.left) + 1;
}

constexpr Index wordsIn(const Region& region) {
    return wordsAcross(region) * region.height();
}

/// The bytes that all planes of a region take. A double, so that absurd sizes cannot overflow.
constexpr double stateBytes(const Region& region, int states) {
    return Size{wordsAcross(region), region.height()}.area() * sizeof(CellWord) * planesFor(states);
}

/// The lowest `count` bits. Any count is allowed.
constexpr CellWord lowBits(Index count) {
    if (count >= kWordCells) {
        return kAllCells;
    }
    return count <= 0 ? 0 : (CellWord{1} << count) - 1;
}

/// The bits of a word whose cells lie in columns [left, right).
constexpr CellWord columnMask(Index word, Index left, Index right) {
    return lowBits(right - word * kWordCells) & ~lowBits(left - word * kWordCells);
}

constexpr CellWord blend(CellWord base, CellWord overlay, CellWord mask) {
    return (base & ~mask) | (overlay & mask);
}

/// The 64 cells that start `shift` (0 to 63) cells into `low` and go on into `high`.
constexpr CellWord funnel(CellWord low, CellWord high, Index shift) {
    return shift == 0 ? low : (low >> shift) | (high << (kWordCells - shift));
}

/// SplitMix64's step: a bijection in which every input bit affects every output bit.
constexpr std::uint64_t scramble(std::uint64_t value) {
    value += 0x9E3779B97F4A7C15ULL;
    value = (value ^ (value >> 30U)) * 0xBF58476D1CE4E5B9ULL;
    value = (value ^ (value >> 27U)) * 0x94D049BB133111EBULL;
    return value ^ (value >> 31U);
}

constexpr std::uint64_t hashPosition(std::uint64_t key, Index word, Index y) {
    return scramble(scramble(key + static_cast<std::uint64_t>(y)) +
                    static_cast<std::uint64_t>(word));
}

/// A grid's checksum is the wrapping sum of these over its words.
constexpr std::uint64_t checksumTerm(CellWord bits, Index word, Index y, int plane) {
    const std::uint64_t key = static_cast<std::uint64_t>(plane) << 56U;
    return bits == 0 ? 0 : scramble(hashPosition(key, word, y) ^ bits);
}

} // namespace tessera
