#include "kinds/automata/formats/readers/run_collector.h"

#include "kinds/automata/quadtree/tree_cells.h"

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

void RunCollector::takePieces(Size most, const std::function<void(const Bitmap&)>& take) {
    std::deque<Word> words = std::exchange(words_, {});
    const auto tileOf = [&](const Word& word) {
        return std::pair(floorDiv(word.y, most.height), floorDiv(word.place, most.width));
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
        take(piece);
        first = tile.end();
    }
}

void RunCollector::plant(const BigPoint& origin) {
    if (!tree_ || tree_->format().planes < planes_) {
        auto deeper = std::make_shared<Quadtree>(Quadtree::Format{planes_, 4});
        if (tree_) {
            copyTree(*tree_, *deeper);
        }
        tree_ = std::move(deeper);
    }
    constexpr Size kSquare{256, 256};
    takePieces(kSquare, [&](Bitmap piece) {
        addLiveCells(piece, readCells(*tree_, piece.region(), origin));
        writeCells(*tree_, piece, origin);
    });
    for (const auto& [cells, state] : std::exchange(longRuns_, {})) {
        fillCells(*tree_, cells, state, origin);
        requireMemory("the pattern", static_cast<double>(tree_->bytes()), availableBytes_);
    }
}

void RunCollector::moveOrigin(const BigPoint& earlier, const BigPoint& later) {
    keepWord();
    plant(earlier);
    origin_ = later;
    if (scan_ != nullptr) {
        std::exchange(scan_, nullptr)->faithful = false;
    }
}

void RunCollector::handOver() {
    const std::deque<LongRun> longRuns = std::exchange(longRuns_, {});
    if (!scan_->take) {
        return words_.clear();
    }
    // Words that lie far apart must not make one vast piece.
    takePieces({kPieceWords, kWordCells}, scan_->take);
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
    }
    const auto listed =
        static_cast<double>(words_.size() * sizeof(Word) + longRuns_.size() * sizeof(LongRun));
    if (listed > static_cast<double>(availableBytes_)) {
        requireMemory("the pattern", listed, availableBytes_);
    }
}

const Region& RunCollector::bounds() {
    keepWord();
    return bounds_;
}

PatternCells RunCollector::cells(Point offset) {
    // A bitmap is quicker, unless it is large and mostly empty.
    constexpr double kSmallBytes = 1 << 20;
    constexpr double kBytesPerWord = 64;
    const double denseBytes = stateBytes(bounds(), 1 << planes_);
    const bool isSparse =
        denseBytes > kSmallBytes + kBytesPerWord * static_cast<double>(words_.size());
    if (scan_ == nullptr &&
        (tree_ || isSparse || !Region{}.grown(kCoordinateLimit).contains(bounds_.moved(offset)))) {
        plant(tree_ ? origin_ : BigPoint{offset.x, offset.y});
        return PatternCells::of(std::move(tree_));
    }
    if (scan_ != nullptr && 3 * denseBytes > static_cast<double>(availableBytes_)) {
        scan_->faithful = false;
        return {};
    }
    requireRoomFor(bounds_, planes_, availableBytes_);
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
    return {std::move(cells)};
}

} // namespace tessera
