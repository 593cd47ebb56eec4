#pragma once

#include "kinds/automata/cells/packed_cells.h"

#include <span>
#include <vector>

namespace tessera {

/// The cells of a region, with a plane of bits for each binary digit of their states: the form in
/// which cells travel between backends, files and tools. Cells outside the region read as dead, and
/// writes to them are ignored. Planes are added as writes need them.
class Bitmap {
public:
    Bitmap() = default;
    explicit Bitmap(const Region& region, int planes = 1);

    /// Empty planes make no difference.
    bool operator==(const Bitmap& other) const;
    const Region& region() const { return region_; }
    int planes() const { return planes_; }

    State get(Point cell) const;
    void set(Point cell, State state = 1) { fill(Region::at(cell, {1, 1}), state); }
    void fill(const Region& area, State state = 1);

    CellWord word(Index word, Index y, int plane) const {
        const bool inside = y >= region_.top && y < region_.bottom && plane < planes_ &&
                            word >= wordOf(region_.left) && word <= wordOf(region_.right - 1);
        return inside ? words_[offsetOf(word, y, plane)] : 0;
    }
    /// The cells of a word that are not in this state. By default, the live ones.
    CellWord cellsOtherThan(Index index, Index y, State state = 0) const;
    /// Replaces the bits of `area` in every plane by `change(bits, word, y, plane)`.
    template <class Change> void update(const Region& area, const Change& change);
    /// Adds ones to one of its planes, in the 64 cells from `start`. They must lie in the region.
    void merge(Point start, int plane, CellWord bits) {
        const Index shift = bitOf(start.x);
        if (const CellWord first = bits << shift; first != 0) {
            words_[offsetOf(wordOf(start.x), start.y, plane)] |= first;
        }
        if (const CellWord second = shift == 0 ? 0 : bits >> (kWordCells - shift); second != 0) {
            words_[offsetOf(wordOf(start.x) + 1, start.y, plane)] |= second;
        }
    }
    /// Makes sure that the bitmap has at least this many planes.
    void addPlanes(int planes);
    /// Replaces the cells that `source` covers.
    void paste(const Bitmap& source);

    /// Plane after plane and row after row, `wordsAcross(region())` words each. Bits outside the
    /// region must stay zero.
    std::span<CellWord> words() { return words_; }
    std::span<const CellWord> words() const { return words_; }
    CellSource source() const { return {region_, planes_, words_.data()}; }
    CellTarget target() { return {region_, planes_, words_.data()}; }
    std::size_t offsetOf(Index word, Index y, int plane) const {
        return static_cast<std::size_t>((plane * region_.height() + y - region_.top) *
                                            wordsAcross(region_) +
                                        word - wordOf(region_.left));
    }

    Index population() const;
    /// The smallest region that holds every live cell.
    Region liveBounds() const;
    State highestState() const;

    /// The first column from `from` on whose cell is, or is not, in the state. Else the right edge.
    Index find(Point from, State state) const;
    Index findOtherThan(Point from, State state) const;
    /// Calls `visit(start, length, state)` for each run of equal live cells, in reading order.
    template <class Visit> void forEachRun(const Visit& visit) const;

    /// The cells of another region, which may reach outside this one.
    Bitmap cropped(const Region& area) const;
    Bitmap moved(Point offset) const;
    /// With x and y exchanged.
    Bitmap transposed() const;
    /// With every higher state lowered to this one.
    Bitmap limitedTo(State highest) const;
    /// With each state replaced by its entry. The table must cover them all, and keep 0.
    Bitmap mapped(std::span<const State> table) const;

private:
    /// `invert` is all ones to look for cells in the state.
    Index search(Point from, State state, CellWord invert) const;
    CellWord cellsAbove(Index index, Index y, State state) const;

    Region region_;
    int planes_ = 1;
    std::vector<CellWord> words_;
};

template <class Change> void Bitmap::update(const Region& area, const Change& change) {
    const Region inside = area.intersected(region_);
    for (int plane = 0; plane < planes_; ++plane) {
        for (Index y = inside.top; y < inside.bottom; ++y) {
            for (Index word = wordOf(inside.left); word <= wordOf(inside.right - 1); ++word) {
                CellWord& bits = words_[offsetOf(word, y, plane)];
                bits = blend(bits, change(bits, word, y, plane),
                             columnMask(word, inside.left, inside.right));
            }
        }
    }
}

template <class Visit> void Bitmap::forEachRun(const Visit& visit) const {
    for (Index y = region_.top; y < region_.bottom; ++y) {
        for (Index x = findOtherThan({region_.left, y}, 0); x < region_.right;) {
            const State state = planes_ == 1 ? 1 : get({x, y});
            const Index end = findOtherThan({x, y}, state);
            visit(Point{x, y}, end - x, state);
            x = findOtherThan({end, y}, 0);
        }
    }
}

/// Adds the live cells of another bitmap, which must be dead wherever these are live.
void addLiveCells(Bitmap& cells, const Bitmap& more);

inline constexpr Index kPieceWords = Index{1} << 19;

/// Cuts a region into pieces of about `kPieceWords` a plane, in reading order, so that a large
/// grid never has to be copied whole.
std::vector<Region> piecesOf(const Region& region);

} // namespace tessera
