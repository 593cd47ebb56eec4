#pragma once

#include "kinds/automata/formats/pattern_reader.h"

#include <array>
#include <deque>

namespace tessera {

/// Throws InputError, with both sizes, if a bitmap and a dense grid to hold it would not fit.
void requireRoomFor(const Region& bounds, int planes, Index availableBytes);

/// Gathers runs of live cells whose bounds are not known beforehand. Its memory grows with the
/// number of runs and not with their length, and a sparse pattern is never expanded.
class RunCollector {
public:
    explicit RunCollector(const ReadOptions& options)
        : availableBytes_(options.availableBytes), scan_(options.scan) {}

    /// Fastest in reading order. State 0 adds nothing. Throws InputError if memory runs out.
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
    /// For a pattern that passes kCoordinateLimit: says where the runs so far, and then the later
    /// ones, count from. `cells` then ignores its offset.
    void moveOrigin(const BigPoint& earlier, const BigPoint& later);
    /// The cells, moved by `offset`. Empty if they went to a scan.
    PatternCells cells(Point offset);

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
    /// Empties the lists of words into bitmaps, which may overlap.
    void takePieces(Size most, const std::function<void(const Bitmap&)>& take);
    void handOver();
    void plant(const BigPoint& origin);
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
    /// The runs before the last `moveOrigin`, and what the later ones count from.
    std::shared_ptr<Quadtree> tree_;
    BigPoint origin_;
    Index availableBytes_;
    CellScan* scan_;
};

} // namespace tessera
