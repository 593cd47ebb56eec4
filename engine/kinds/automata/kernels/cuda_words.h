#pragma once

// A grid in the interleaved order of cuda_pass.h, as word_operations.h sees it, and ways to share
// out work. Kernels that use them stride over their items, so any number of blocks will do.

#include "kinds/automata/kernels/cuda_pass.h"
#include "kinds/automata/kernels/word_operations.h"

namespace tessera {

using cuda_pass::Group;
using cuda_pass::kGroupCells;
using cuda_pass::kGroupWords;

/// Moves 16 bits apart, to every fourth place.
__device__ inline CellWord spread(CellWord bits) {
    bits = (bits | bits << 24U) & 0x000000FF000000FF;
    bits = (bits | bits << 12U) & 0x000F000F000F000F;
    bits = (bits | bits << 6U) & 0x0303030303030303;
    return (bits | bits << 3U) & 0x1111111111111111;
}

/// The reverse.
__device__ inline unsigned short gather(CellWord bits) {
    bits &= 0x1111111111111111;
    bits = (bits | bits >> 3U) & 0x0303030303030303;
    bits = (bits | bits >> 6U) & 0x000F000F000F000F;
    bits = (bits | bits >> 12U) & 0x000000FF000000FF;
    return static_cast<unsigned short>(bits | bits >> 24U);
}

/// A word of 64 cells is the low or the high halves of a group's four words.
struct InterleavedWords {
    Group* groups;
    GridLayout layout;

    __device__ CellWord load(Index word, Index y, int plane) const {
        const Index offset = plane * layout.planeWords() + layout.offsetOf(word, y);
        const Group group = groups[offset / 2];
        CellWord cells = 0;
        for (int index = 0; index < kGroupWords; ++index) {
            cells |= spread((group.words[index] >> (offset % 2 * 16)) & 0xFFFFU) << index;
        }
        return cells;
    }

    __device__ void store(Index word, Index y, int plane, CellWord cells) const {
        const Index offset = plane * layout.planeWords() + layout.offsetOf(word, y);
        auto* halves = reinterpret_cast<unsigned short*>(groups + offset / 2) + offset % 2;
        for (Index index = 0; index < kGroupWords; ++index) {
            halves[2 * index] = gather(cells >> index);
        }
    }

    /// The group that holds a cell. Its next plane is `layout.planeWords() / 2` further on.
    __device__ Group* groupAt(Point cell) const {
        return groups + layout.offsetOf(wordOf(cell.x), cell.y) / 2;
    }

    __device__ Group liveCells(const Group* first) const {
        Group live = *first;
        for (int plane = 1; plane < layout.planes; ++plane) {
            const Group digits = first[plane * layout.planeWords() / 2];
            for (int index = 0; index < kGroupWords; ++index) {
                live.words[index] |= digits.words[index];
            }
        }
        return live;
    }

    __device__ State stateOf(Point cell) const {
        const Index place = (cell.x - layout.firstWord * kWordCells) % kGroupCells;
        const Group* first = groupAt(cell);
        unsigned state = 0;
        for (int plane = 0; plane < layout.planes; ++plane) {
            const unsigned digits =
                first[plane * layout.planeWords() / 2].words[place % kGroupWords];
            state |= ((digits >> (place / kGroupWords)) & 1U) << plane;
        }
        return static_cast<State>(state);
    }

    /// The state of a region's first live cell, or 0.
    __device__ State firstState(const Region& cells) const {
        for (Index y = cells.top; y < cells.bottom; ++y) {
            for (Index word = wordOf(cells.left); word <= wordOf(cells.right - 1); ++word) {
                CellWord live = 0;
                for (int plane = 0; plane < layout.planes; ++plane) {
                    live |= loadWithin(*this, cells, word, y, plane);
                }
                if (live != 0) {
                    return stateOf({word * kWordCells + bits::lowestOne(live), y});
                }
            }
        }
        return 0;
    }

    /// The live cells of a region. A thread walks down the rows, and its neighbours in the warp
    /// down the columns beside it.
    template <bool kOnePlane> __device__ Index count(const Region& cells) const {
        const Index firstCell = layout.firstWord * kWordCells;
        const Index left = cells.left - firstCell;
        const Index right = cells.right - firstCell;
        const Group* topRow = groups + layout.offsetOf(layout.firstWord, cells.top) / 2;
        Index population = 0;
        for (Index column = left / kGroupCells; column * kGroupCells < right; ++column) {
            const Group mask =
                cuda_pass::cellsBetween(left - column * kGroupCells, right - column * kGroupCells);
#pragma unroll 4
            for (Index row = 0; row < cells.height(); ++row) {
                const Group* first = topRow + row * (layout.pitch / 2) + column;
                const Group group = kOnePlane ? *first : liveCells(first);
                int inGroup = 0;
                for (int index = 0; index < kGroupWords; ++index) {
                    inGroup += __popc(group.words[index] & mask.words[index]);
                }
                population += inGroup;
            }
        }
        return population;
    }
};

/// Calls `visit(column, row)` over a table, sharing it between all threads.
template <class Visit> __device__ void forEachItem(Size table, const Visit& visit) {
    if (table.width == 0) {
        return;
    }
    const Index threads = Index{gridDim.x} * blockDim.x;
    for (Index item = Index{blockIdx.x} * blockDim.x + threadIdx.x;
         item < table.width * table.height; item += threads) {
        visit(item % table.width, item / table.width);
    }
}

/// Calls `visit(word, y, index)`, where `index` is the word's place in a bitmap of the region.
template <class Visit> __device__ void forEachWord(const Region& region, const Visit& visit) {
    const Index across = wordsAcross(region);
    forEachItem({across, region.height()}, [&](Index column, Index row) {
        visit(wordOf(region.left) + column, region.top + row, row * across + column);
    });
}

} // namespace tessera
