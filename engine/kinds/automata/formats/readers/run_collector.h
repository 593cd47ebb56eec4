#pragma once

#include "kinds/automata/formats/pattern_reader.h"

#include <array>
#include <deque>

namespace tessera {

/// Throws InputError, with both sizes, if a pattern and a grid to hold it would not fit.
void requireRoomFor(const Region& bounds, int planes, Index availableBytes);

/// Gathers runs of live cells whose bounds are not known beforehand. Its memory grows with the
/// number of runs and not with their length, so a vast pattern is refused before it costs much.
class RunCollector {
public:
    explicit RunCollector(const ReadOptions& options)
        : availableBytes_(options.availableBytes), scan_(options.scan) {}

    /// Fastest in reading order. State 0 adds nothing. Throws InputError once the bounds are too
    /// large for memory.
    void add(Point start, Index length, State state) {
        // Few branches, as this is called for every run of a soup.
        if (state <= 1 && length < kWordCells - bitOf(start.x) && wordOf(start.x) == word_ &&
            start.y == y_) {
            digits_[0] |= ((CellWord{state} << length) - state) << bitOf(start.x);
        } else if (state != 0) {
            addElsewhere(start, length, state);
        }
    }

    /// Of all that has been added.
    const Region& bounds();
    /// Just large enough for the cells, moved by `offset`. Empty if they went to a scan.
    Bitmap bitmap(Point offset);

private:
    struct Word {
        /// The word's first column, plus the plane.
        Index place;
        Index y;
        CellWord bits;
    };
    struct LongRun {
        Region cells;
        State state;
    };

    void addElsewhere(Point start, Index length, State state);
    void keepWord();
    void handOver();
    void include(const Region& cells);

    /// The word that is being filled.
    Index word_ = 0;
    Index y_ = 0;
    std::array<CellWord, kPlaneLimit> digits_{};

    std::deque<Word> words_;
    std::deque<LongRun> longRuns_;
    Region bounds_;
    int planes_ = 1;
    State highest_ = 0;
    Index availableBytes_;
    CellScan* scan_;
};

} // namespace tessera
