#pragma once

// What is done to a grid besides stepping and sampling, a word at a time, written once for the CPU
// and the GPU. `Words` hides the order of the bits in memory. It has a GridLayout `layout`,
// `load(word, y, plane)` and `store(word, y, plane, bits)`.

#include "base/soup.h"
#include "device/viewport.h"
#include "kinds/automata/cells/census.h"
#include "kinds/automata/cells/grid.h"
#include "kinds/automata/cells/packed_cells.h"
#include "kinds/automata/grid_layout.h"

#include <bit>
#include <vector>

#ifdef __CUDACC__
#define TESSERA_ANY_DEVICE __device__
#else
#define TESSERA_ANY_DEVICE inline
#endif

namespace tessera {

/// Of a word that is not zero.
namespace bits {
#ifdef __CUDACC__
__device__ inline Index countOnes(CellWord word) {
    return __popcll(word);
}
__device__ inline Index lowestOne(CellWord word) {
    return __ffsll(static_cast<long long>(word)) - 1;
}
__device__ inline Index highestOne(CellWord word) {
    return kWordCells - 1 - __clzll(static_cast<long long>(word));
}
#else
inline Index countOnes(CellWord word) {
    return std::popcount(word);
}
inline Index lowestOne(CellWord word) {
    return std::countr_zero(word);
}
inline Index highestOne(CellWord word) {
    return kWordCells - 1 - std::countl_zero(word);
}
#endif
} // namespace bits

/// The bits of a word that lie in a region's columns.
template <class Words>
TESSERA_ANY_DEVICE CellWord loadWithin(const Words& words, const Region& region, Index word,
                                       Index y, int plane) {
    return words.load(word, y, plane) & columnMask(word, region.left, region.right);
}

/// Stores `bitsOf(plane)` in each plane, for the cells that lie in a region's columns.
template <class Words, class BitsOf>
TESSERA_ANY_DEVICE void storeWithin(const Words& words, const Region& region, Index word, Index y,
                                    const BitsOf& bitsOf) {
    const CellWord mask = columnMask(word, region.left, region.right);
    for (int plane = 0; plane < words.layout.planes; ++plane) {
        const CellWord bits = bitsOf(plane);
        words.store(word, y, plane,
                    mask == kAllCells ? bits : blend(words.load(word, y, plane), bits, mask));
    }
}

/// `region` is where the cells land, once they are moved by `offset`.
template <class Words>
TESSERA_ANY_DEVICE void unpackWord(const Words& words, const Region& region, Index word, Index y,
                                   const CellSource& cells, Point offset) {
    const Point start = Point{word * kWordCells, y} - offset;
    storeWithin(words, region, word, y, [&](int plane) { return cells.cellsFrom(start, plane); });
}

template <class Words> TESSERA_ANY_DEVICE State stateAt(const Words& words, Point cell) {
    CellWord state = 0;
    for (int plane = 0; plane < words.layout.planes; ++plane) {
        state |= ((words.load(wordOf(cell.x), cell.y, plane) >> bitOf(cell.x)) & 1U) << plane;
    }
    return static_cast<State>(state);
}

/// A number that is zero if a region is empty, and very likely differs for different cells.
template <class Words>
TESSERA_ANY_DEVICE std::uint64_t signatureOf(const Words& words, const Region& region) {
    std::uint64_t signature = 0;
    for (int plane = 0; plane < words.layout.planes; ++plane) {
        for (Index y = region.top; y < region.bottom; ++y) {
            for (Index word = wordOf(region.left); word <= wordOf(region.right - 1); ++word) {
                signature = 3 * signature + loadWithin(words, region, word, y, plane);
            }
        }
    }
    return signature;
}

/// Division is slow, and only needed where the grid is narrower than its margin.
constexpr Index wrapInto(Index value, Index begin, Index end) {
    const Index period = end - begin;
    const Index near = value + (value < begin ? period : 0) - (value >= end ? period : 0);
    return near >= begin && near < end ? near : begin + floorMod(value - begin, period);
}

/// Makes rows [top, bottom) of a word agree with the cells that it stands for on a torus. These
/// come in runs, which end with a word or with the grid.
template <class Words>
TESSERA_ANY_DEVICE void wrapWord(const Words& words, Index word, Index top, Index bottom) {
    const Region grid = words.layout.extent;
    Index x = wrapInto(word * kWordCells, grid.left, grid.right);
    for (Index bit = 0; bit < kWordCells;) {
        const Index run = std::min(kWordCells - std::max(bit, bitOf(x)), grid.right - x);
        const bool inPlace =
            x == word * kWordCells + bit && top >= grid.top && bottom <= grid.bottom;
        const CellWord mask = lowBits(run) << bit;
        for (int plane = 0; plane < words.layout.planes && !inPlace; ++plane) {
            for (Index y = top; y < bottom; ++y) {
                const CellWord far =
                    words.load(wordOf(x), wrapInto(y, grid.top, grid.bottom), plane);
                words.store(word, y, plane,
                            blend(words.load(word, y, plane), far >> bitOf(x) << bit, mask));
            }
        }
        bit += run;
        x = x + run == grid.right ? grid.left : x + run;
    }
}

constexpr CellWord reversed(CellWord word) {
    for (unsigned width = 1; width < kWordCells; width *= 2) {
        const CellWord lower = kAllCells / ((CellWord{1} << width) + 1);
        word = (word & lower) << width | (word >> width & lower);
    }
    return word;
}

/// The same for one row of any joined edges, and only as far out as `reach`.
template <class Words>
TESSERA_ANY_DEVICE void foldWord(const Words& words, const Grid& grid, Index reach, Index word,
                                 Index y) {
    const Region& all = grid.extent;
    const Region cells =
        Region::at({word * kWordCells, y}, {kWordCells, 1}).intersected(all.grown(reach));
    for (Index x = cells.left, run = 0; x < cells.right; x += run) {
        if (all.contains(Point{x, y})) {
            run = all.right - x;
            continue;
        }
        const Point far = grid.wrapped({x, y});
        const bool isBackwards = grid.edges == Edges::Klein && grid.twisted == Axis::X &&
                                 floorDiv(y - all.top, all.height()) % 2 != 0;
        const Index farCells = isBackwards ? std::min(bitOf(far.x), far.x - all.left) + 1
                                           : std::min(kWordCells - bitOf(far.x), all.right - far.x);
        run = grid.tilesThePlane() ? std::min({farCells, cells.right - x,
                                               all.right - wrapInto(x, all.left, all.right)})
                                   : 1;
        for (int plane = 0; plane < words.layout.planes; ++plane) {
            const CellWord source = words.load(wordOf(far.x), far.y, plane);
            const CellWord bits = isBackwards ? reversed(source) >> (kWordCells - 1 - bitOf(far.x))
                                              : source >> bitOf(far.x);
            words.store(
                word, y, plane,
                blend(words.load(word, y, plane), bits << bitOf(x), lowBits(run) << bitOf(x)));
        }
    }
}

/// How many words of a row, counting both ends, can reach into the margin.
constexpr Index sideWordCount(const GridLayout& layout) {
    return 2 * (layout.marginWords + 1);
}

constexpr Index sideWord(const GridLayout& layout, Index side) {
    return side % 2 == 0 ? layout.firstWord + side / 2 : layout.lastWord - side / 2;
}

/// A census under way. Parts of a grid are tallied apart and merged in any order.
struct Tally {
    static constexpr Index kFar = 2 * kCoordinateLimit;

    Index population = 0;
    std::uint64_t checksum = 0;
    Region bounds{kFar, kFar, -kFar, -kFar};

    /// Adds one word of the grid.
    template <class Words> TESSERA_ANY_DEVICE void add(const Words& words, Index word, Index y) {
        CellWord live = 0;
        for (int plane = 0; plane < words.layout.planes; ++plane) {
            const CellWord digits = loadWithin(words, words.layout.extent, word, y, plane);
            live |= digits;
            checksum += checksumTerm(digits, word, y, plane);
        }
        if (live != 0) {
            const Index x = word * kWordCells;
            merge({bits::countOnes(live),
                   0,
                   {x + bits::lowestOne(live), y, x + bits::highestOne(live) + 1, y + 1}});
        }
    }
    constexpr void merge(const Tally& other) {
        population += other.population;
        checksum += other.checksum;
        bounds = {std::min(bounds.left, other.bounds.left), std::min(bounds.top, other.bounds.top),
                  std::max(bounds.right, other.bounds.right),
                  std::max(bounds.bottom, other.bounds.bottom)};
    }
};

inline Census censusOf(const std::vector<Tally>& parts) {
    Tally whole;
    for (const Tally& part : parts) {
        whole.merge(part);
    }
    return {whole.population, whole.checksum, whole.population == 0 ? Region{} : whole.bounds};
}

} // namespace tessera
