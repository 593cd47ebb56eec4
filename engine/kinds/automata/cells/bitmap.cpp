#include "kinds/automata/cells/bitmap.h"

#include <bit>

namespace tessera {
namespace {

/// Bit x of row y changes place with bit y of row x.
void transposeBits(std::array<CellWord, kWordCells>& rows) {
    for (std::size_t distance = kWordCells / 2; distance > 0; distance /= 2) {
        const CellWord mask = kAllCells / ((CellWord{1} << distance) + 1);
        for (std::size_t first = 0; first < rows.size(); first += 2 * distance) {
            for (std::size_t row = first; row < first + distance; ++row) {
                const CellWord differing = (rows[row] >> distance ^ rows[row + distance]) & mask;
                rows[row + distance] ^= differing;
                rows[row] ^= differing << distance;
            }
        }
    }
}

} // namespace

Bitmap::Bitmap(const Region& region, int planes) : region_(region.empty() ? Region{} : region) {
    addPlanes(planes);
}

void Bitmap::addPlanes(int planes) {
    planes_ = std::max(planes_, planes);
    words_.resize(static_cast<std::size_t>(wordsIn(region_) * planes_));
}

bool Bitmap::operator==(const Bitmap& other) const {
    const auto& [fewer, more] = std::minmax(
        *this, other, [](const Bitmap& a, const Bitmap& b) { return a.planes_ < b.planes_; });
    return region_ == other.region_ &&
           std::equal(fewer.words_.begin(), fewer.words_.end(), more.words_.begin()) &&
           std::all_of(more.words_.begin() + std::ssize(fewer.words_), more.words_.end(),
                       [](CellWord bits) { return bits == 0; });
}

State Bitmap::get(Point cell) const {
    CellWord state = 0;
    for (int plane = 0; plane < planes_; ++plane) {
        state |= ((word(wordOf(cell.x), cell.y, plane) >> bitOf(cell.x)) & 1U) << plane;
    }
    return static_cast<State>(state);
}

void Bitmap::fill(const Region& area, State state) {
    addPlanes(planesFor(state + 1));
    update(area, [state](CellWord, Index, Index, int plane) { return planeOf(state, plane); });
}

CellWord Bitmap::cellsOtherThan(Index index, Index y, State state) const {
    CellWord others = state >> planes_ == 0 ? 0 : kAllCells;
    for (int plane = 0; plane < planes_; ++plane) {
        others |= word(index, y, plane) ^ planeOf(state, plane);
    }
    return others;
}

CellWord Bitmap::cellsAbove(Index index, Index y, State state) const {
    CellWord above = 0;
    for (int plane = 0; plane < planes_; ++plane) {
        const CellWord bits = word(index, y, plane);
        above = planeOf(state, plane) != 0 ? above & bits : above | bits;
    }
    return state >> planes_ == 0 ? above : 0;
}

void Bitmap::paste(const Bitmap& source) {
    addPlanes(source.planes_);
    update(source.region(),
           [&](CellWord, Index word, Index y, int plane) { return source.word(word, y, plane); });
}

Index Bitmap::population() const {
    const std::size_t planeWords = words_.size() / static_cast<std::size_t>(planes_);
    Index count = 0;
    for (std::size_t first = 0; first < planeWords; ++first) {
        CellWord live = 0;
        for (std::size_t index = first; index < words_.size(); index += planeWords) {
            live |= words_[index];
        }
        count += std::popcount(live);
    }
    return count;
}

Region Bitmap::liveBounds() const {
    Region bounds;
    const CellWord* next = words_.data();
    for (int plane = 0; plane < planes_; ++plane) {
        for (Index y = region_.top; y < region_.bottom; ++y) {
            for (Index word = wordOf(region_.left); word <= wordOf(region_.right - 1); ++word) {
                if (const CellWord bits = *next++; bits != 0) {
                    const Index x = word * kWordCells;
                    bounds = bounds.united({x + std::countr_zero(bits), y,
                                            x + kWordCells - std::countl_zero(bits), y + 1});
                }
            }
        }
    }
    return bounds;
}

State Bitmap::highestState() const {
    if (planes_ == 1) {
        return std::ranges::any_of(words_, [](CellWord bits) { return bits != 0; }) ? 1 : 0;
    }
    State highest = 0;
    for (Index y = region_.top; y < region_.bottom; ++y) {
        for (Index word = wordOf(region_.left); word <= wordOf(region_.right - 1); ++word) {
            while (cellsAbove(word, y, highest) != 0) {
                ++highest;
            }
        }
    }
    return highest;
}

Index Bitmap::search(Point from, State state, CellWord invert) const {
    for (Index word = wordOf(from.x); word * kWordCells < region_.right; ++word) {
        const CellWord found = (cellsOtherThan(word, from.y, state) ^ invert) &
                               columnMask(word, from.x, region_.right);
        if (found != 0) {
            return word * kWordCells + std::countr_zero(found);
        }
    }
    return region_.right;
}

Index Bitmap::find(Point from, State state) const {
    return search(from, state, kAllCells);
}

Index Bitmap::findOtherThan(Point from, State state) const {
    return search(from, state, 0);
}

Bitmap Bitmap::cropped(const Region& area) const {
    Bitmap result(area);
    result.paste(*this);
    return result;
}

Bitmap Bitmap::moved(Point offset) const {
    Bitmap result(region_.moved(offset), planes_);
    if (bitOf(offset.x) == 0) {
        result.words_ = words_;
        return result;
    }
    result.update(result.region(), [&](CellWord, Index index, Index y, int plane) {
        const Point from = Point{index * kWordCells, y} - offset;
        return funnel(word(wordOf(from.x), from.y, plane), word(wordOf(from.x) + 1, from.y, plane),
                      bitOf(from.x));
    });
    return result;
}

Bitmap Bitmap::transposed() const {
    Bitmap result(region_.transposed(), planes_);
    for (int plane = 0; plane < planes_ && !region_.empty(); ++plane) {
        for (Index down = wordOf(region_.top); down <= wordOf(region_.bottom - 1); ++down) {
            for (Index across = wordOf(region_.left); across <= wordOf(region_.right - 1);
                 ++across) {
                const Region square =
                    Region::at({across * kWordCells, down * kWordCells}, {kWordCells, kWordCells})
                        .intersected(region_);
                std::array<CellWord, kWordCells> rows{};
                for (Index y = square.top; y < square.bottom; ++y) {
                    rows[bitOf(y)] = words_[offsetOf(across, y, plane)];
                }
                transposeBits(rows);
                for (Index x = square.left; x < square.right; ++x) {
                    result.words_[result.offsetOf(down, x, plane)] = rows[bitOf(x)];
                }
            }
        }
    }
    return result;
}

Bitmap Bitmap::limitedTo(State highest) const {
    Bitmap result(region_, planesFor(highest + 1));
    result.update(region_, [&](CellWord, Index index, Index y, int plane) {
        return blend(word(index, y, plane), planeOf(highest, plane), cellsAbove(index, y, highest));
    });
    return result;
}

Bitmap Bitmap::mapped(std::span<const State> table) const {
    Bitmap result(region_, planesFor(std::max(1, int{std::ranges::max(table)}) + 1));
    const int states = std::min(static_cast<int>(table.size()), 1 << planes_);
    result.update(region_, [&](CellWord, Index index, Index y, int plane) {
        CellWord bits = 0;
        for (int state = cellsOtherThan(index, y) == 0 ? states : 1; state < states; ++state) {
            bits |= (table[state] >> plane & 1) != 0
                        ? ~cellsOtherThan(index, y, static_cast<State>(state))
                        : 0;
        }
        return bits;
    });
    return result;
}

void addLiveCells(Bitmap& cells, const Bitmap& more) {
    cells.addPlanes(more.planes());
    cells.update(more.region(), [&](CellWord bits, Index word, Index y, int plane) {
        return bits | more.word(word, y, plane);
    });
}

std::vector<Region> piecesOf(const Region& region) {
    constexpr Index kPieceCells = kPieceWords * kWordCells;
    std::vector<Region> pieces;
    if (region.empty()) {
        return pieces;
    }
    const Index rows = std::max<Index>(1, kPieceWords / wordsAcross(region));
    for (Index y = region.top; y < region.bottom; y += rows) {
        for (Index x = region.left; x < region.right; x += kPieceCells) {
            pieces.push_back(Region::at({x, y}, {kPieceCells, rows}).intersected(region));
        }
    }
    return pieces;
}

} // namespace tessera
