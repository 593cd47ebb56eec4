#include "kinds/automata/formats/readers/run_collector.h"

#include <bit>

namespace tessera {

void requireRoomFor(const Region& bounds, int planes, Index availableBytes) {
    // The pattern, and then two generations of a grid that holds it.
    const double needed = 3 * stateBytes(bounds, 1 << planes);
    if (needed > static_cast<double>(availableBytes)) {
        requireMemory("a pattern of at least " + formatSize(bounds.size()) + " cells", needed,
                      availableBytes);
    }
}

void RunCollector::addElsewhere(Point start, Index length, State state) {
    constexpr std::size_t kMostKeptForScan = 1 << 17;
    if (scan_ != nullptr && words_.size() + longRuns_.size() > kMostKeptForScan) {
        handOver();
    }
    highest_ = std::max(highest_, state);
    planes_ = planesFor(highest_ + 1);
    if (length > kWordCells) {
        include(Region::at(start, {length, 1}));
        longRuns_.push_back({Region::at(start, {length, 1}), state});
        return;
    }
    const Index end = start.x + length;
    for (Index word = wordOf(start.x); word <= wordOf(end - 1); ++word) {
        if (word != word_ || start.y != y_) {
            keepWord();
            word_ = word;
            y_ = start.y;
        }
        const CellWord mask = columnMask(word, start.x, end);
        for (int plane = 0; plane < planes_; ++plane) {
            digits_[plane] |= mask & planeOf(state, plane);
        }
    }
}

void RunCollector::keepWord() {
    CellWord live = 0;
    for (int plane = 0; plane < planes_; ++plane) {
        if (const CellWord bits = std::exchange(digits_[plane], 0); bits != 0) {
            words_.push_back({word_ * kWordCells + plane, y_, bits});
            live |= bits;
        }
    }
    if (live != 0) {
        const Index x = word_ * kWordCells;
        include({x + std::countr_zero(live), y_, x + kWordCells - std::countl_zero(live), y_ + 1});
    }
}

void RunCollector::handOver() {
    std::deque<Word> words = std::exchange(words_, {});
    const std::deque<LongRun> longRuns = std::exchange(longRuns_, {});
    if (!scan_->take) {
        return;
    }
    // Words that lie far apart must not make one vast piece.
    constexpr Size kTile{kPieceWords, kWordCells};
    const auto tileOf = [&](const Word& word) {
        return std::pair(floorDiv(word.y, kTile.height), floorDiv(word.place, kTile.width));
    };
    std::ranges::sort(words, {}, tileOf);
    for (auto first = words.begin(); first != words.end();) {
        const std::ranges::subrange tile(
            first, std::ranges::upper_bound(first, words.end(), tileOf(*first), {}, tileOf));
        Region area;
        for (const auto& [place, y, bits] : tile) {
            area = area.united(Region::at({place - bitOf(place), y}, {kWordCells, 1}));
        }
        Bitmap piece(area, planes_);
        for (const auto& [place, y, bits] : tile) {
            piece.merge({place - bitOf(place), y}, static_cast<int>(bitOf(place)), bits);
        }
        scan_->take(piece);
        first = tile.end();
    }
    for (const auto& [cells, state] : longRuns) {
        for (const Region& part : piecesOf(cells)) {
            Bitmap piece(part);
            piece.fill(part, state);
            scan_->take(piece);
        }
    }
}

void RunCollector::include(const Region& cells) {
    if (!bounds_.contains(cells)) {
        bounds_ = bounds_.united(cells);
        requireRoomFor(bounds_, planes_, availableBytes_);
    }
}

const Region& RunCollector::bounds() {
    keepWord();
    return bounds_;
}

Bitmap RunCollector::bitmap(Point offset) {
    requireRoomFor(bounds(), planes_, availableBytes_);
    if (scan_ != nullptr) {
        handOver();
        scan_->bounds = bounds_;
        scan_->offset = offset;
        scan_->highestState = std::max<State>(highest_, bounds_.empty() ? 0 : 1);
        return {};
    }
    Bitmap cells(bounds_.moved(offset), planes_);
    for (const auto& [place, y, bits] : words_) {
        cells.merge(Point{place - bitOf(place), y} + offset, static_cast<int>(bitOf(place)), bits);
    }
    for (const LongRun& run : longRuns_) {
        cells.fill(run.cells.moved(offset), run.state);
    }
    return cells;
}

} // namespace tessera
