#pragma once

#include "base/cell_words.h"
#include "kinds/automata/cells/grid.h"

namespace tessera {

/// Where a grid's words lie in memory, on any device: plane after plane and row after row, with a
/// margin all round. Where edges are joined the margin holds copies of the cells that it stands
/// for, so that stepping needs no edge cases. Otherwise it stays dead.
struct GridLayout {
    /// In cells, or the rule's radius if that is more. Each generation uses up one radius.
    static constexpr Index kMargin = kWordCells;
    /// Kernels read, and ignore, a little past the end of a plane.
    static constexpr Index kSlackRows = 2;
    static constexpr Index kSlackWords = 8;

    constexpr GridLayout(const Region& grid, int planeCount, Index radius)
        : extent(grid), planes(planeCount), marginWords(ceilDiv(radius, kWordCells)),
          firstWord(wordOf(grid.left) - marginWords),
          lastWord(wordOf(grid.right - 1) + marginWords),
          pitch(ceilDiv(lastWord - firstWord + 1, 2) * 2),
          // Full margins would dwarf a very wide, very low grid.
          marginRows(std::max(
              radius, std::min(std::max(grid.height() / 16, (Index{1} << 19) / pitch), kMargin))) {}

    constexpr Index rows() const { return extent.height() + 2 * marginRows + kSlackRows; }
    /// From one plane to the next.
    constexpr Index planeWords() const { return pitch * rows() + kSlackWords; }
    /// Within a plane.
    constexpr Index offsetOf(Index word, Index y) const {
        return (y - extent.top + marginRows) * pitch + word - firstWord;
    }
    /// A double, as sizes that are about to be refused can overflow an integer.
    constexpr double bytes() const {
        return (Size{pitch, rows()}.area() + kSlackWords) * planes * sizeof(CellWord);
    }

    Region extent;
    int planes;
    Index marginWords;
    /// The outermost words of the left and right margins.
    Index firstWord;
    Index lastWord;
    /// Words in a row. Even, since the GPU works on pairs.
    Index pitch;
    Index marginRows;
};

} // namespace tessera
