#pragma once

// The vector loops of the CPU kernel for range rules. They are compiled for each instruction set,
// so they include no standard headers, whose functions the linker would share.

namespace tessera::range_host {

using Index = __INT64_TYPE__;
using Word = __UINT64_TYPE__;

/// Rows are a whole number of words long, with a `Count` for each cell. The running sums are of
/// type `Sum`, which need only hold the change from one row's count to the next. All sums wrap
/// round.
template <class SumType, class CountType> struct RowLoops {
    using Sum = SumType;
    using Count = CountType;

    /// For each cell, a line of cells: the difference of two running sums.
    struct Line {
        const Sum* last;
        const Sum* before;
        /// Positive, and with sums of a byte always 1.
        Sum weight;
    };
    /// The counts from `low` to `low + extent`.
    struct Range {
        Count low;
        Count extent;
    };

    /// Running sums of the cells, from the left.
    void (*sumAlong)(const Word* cells, Index words, Sum* sums);
    /// Adds the cells to the sums of another row.
    void (*sumDown)(const Word* cells, Index words, const Sum* above, Sum* sums);
    void (*addLines)(const Line* lines, Index lineCount, Index words, Count* counts);
    /// Sets the bits of the cells whose count is in any of the ranges, and clears the others.
    void (*select)(const Range* ranges, Index rangeCount, const Count* counts, Index words,
                   Word* cells);
};

/// A row of cells, in its first plane.
struct RowUpdate {
    const Word* source;
    Word* target;
    Index words;
    Index planeWords;
    int planes;
    int states;
    /// The cells whose counts are the rule's for birth and for survival, and those to write.
    const Word* births;
    const Word* survivals;
    const Word* onGrid;
    /// Gains the cells that are overwritten with another state.
    Word* changed;
};

/// The narrower, the faster.
struct Loops {
    RowLoops<__UINT8_TYPE__, __UINT16_TYPE__> bytes;
    RowLoops<__UINT16_TYPE__, __UINT16_TYPE__> narrow;
    RowLoops<__UINT32_TYPE__, __UINT32_TYPE__> wide;
    void (*findStateOne)(const Word* row, Index words, Index planeWords, int planes, Word* cells);
    /// Returns whether any cell changed.
    bool (*update)(const RowUpdate& row);
};

const Loops& sse2Loops();
const Loops& avx2Loops();
const Loops& avx512Loops();

} // namespace tessera::range_host
