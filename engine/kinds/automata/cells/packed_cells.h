#pragma once

#include "base/cell_words.h"

#include <memory>
#include <span>

namespace tessera {

/// A region's cells in a Bitmap's order, in memory that lies anywhere and belongs to someone else.
/// Bits outside the region mean nothing. Device code uses it too.
template <class Word> struct PackedCells {
    Region region;
    int planes;
    Word* words;

    constexpr Word* at(Index word, Index y, int plane) const {
        return words + (plane * region.height() + y - region.top) * wordsAcross(region) + word -
               wordOf(region.left);
    }
    /// The 64 cells from `start`, which must be in one of the region's rows.
    constexpr CellWord cellsFrom(Point start, int plane) const {
        const Index word = wordOf(start.x);
        const bool hasLow = plane < planes && word >= wordOf(region.left);
        const bool hasHigh =
            plane < planes && bitOf(start.x) != 0 && word < wordOf(region.right - 1);
        return funnel(hasLow ? *at(word, start.y, plane) : 0,
                      hasHigh ? *at(word + 1, start.y, plane) : 0, bitOf(start.x));
    }
};

using CellSource = PackedCells<const CellWord>;
using CellTarget = PackedCells<CellWord>;

/// Memory for cells on their way between simulations. See GridSimulation::makeBuffer.
struct CellBuffer {
    int planes = 1;
    std::shared_ptr<CellWord> memory;
    bool onDevice = false;

    CellSource source(const Region& region) const { return {region, planes, memory.get()}; }
    CellTarget target(const Region& region) const { return {region, planes, memory.get()}; }
    std::span<CellWord> words(const Region& region) const {
        return {memory.get(), static_cast<std::size_t>(planes * wordsIn(region))};
    }
};

} // namespace tessera
