#include "kinds/automata/cells/share_counter.h"

#include <bit>
#include <cmath>

namespace tessera {

bool ShareCounter::isWithinOneSample(Point corner, Index side) const {
    const Point inside = corner - viewport_.origin;
    return floorMod(inside.x, viewport_.stride) + side <= viewport_.stride &&
           floorMod(inside.y, viewport_.stride) + side <= viewport_.stride;
}

void ShareCounter::noteState(Index sample, Point cell, unsigned state) {
    const Point inside = cell - viewport_.origin;
    firsts_[sample] =
        std::max(firsts_[sample],
                 firstCellKey({inside.x % viewport_.stride, inside.y % viewport_.stride}, state));
}

void ShareCounter::add(Point cell, double population, State state) {
    if (viewport_.cells().contains(cell)) {
        const Point inside = cell - viewport_.origin;
        const Index sample =
            inside.y / viewport_.stride * viewport_.size.width + inside.x / viewport_.stride;
        counts_[sample] += static_cast<float>(population);
        if (planes_ > 1) {
            noteState(sample, cell, state);
        }
    }
}

void ShareCounter::addLiveRow(Point start, CellWord live,
                              const std::array<CellWord, kPlaneLimit>& bits) {
    const Region cells = viewport_.cells();
    live &= columnMask(0, cells.left - start.x, cells.right - start.x);
    if (live == 0 || start.y < cells.top || start.y >= cells.bottom) {
        return;
    }
    const Index stride = viewport_.stride;
    const Index row = (start.y - cells.top) / stride * viewport_.size.width;
    while (live != 0) {
        const int first = std::countr_zero(live);
        const Index column = (start.x + first - cells.left) / stride;
        const CellWord own = lowBits(cells.left + (column + 1) * stride - start.x);
        counts_[row + column] += static_cast<float>(std::popcount(live & own));
        if (planes_ > 1) {
            CellWord state = 0;
            for (int plane = 0; plane < planes_; ++plane) {
                state |= (bits[plane] >> first & 1U) << plane;
            }
            noteState(row + column, start + Point{first, 0}, static_cast<State>(state));
        }
        live &= ~own;
    }
}

void ShareCounter::finish(const Region& grid, std::span<std::uint8_t> values) const {
    for (Index index = 0; index < std::ssize(counts_); ++index) {
        values[index] = 0;
        if (counts_[index] > 0) {
            const Region square =
                viewport_.cellsOfSample(index % viewport_.size.width, index / viewport_.size.width);
            const double area = std::max(1.0, square.intersected(grid).size().area());
            const double share = std::clamp(std::ceil(255.0 * counts_[index] / area), 1.0, 255.0);
            values[index] =
                tintedSample(static_cast<std::uint8_t>(share),
                             planes_ > 1 ? static_cast<State>(firsts_[index]) : 1, planes_);
        }
    }
}

bool sampleStates(const Viewport& viewport, int states,
                  const std::function<Bitmap(const Region&)>& read, Samples& samples) {
    samples.viewport = viewport;
    samples.holdsStates = states > 2 && viewport.stride == 1;
    samples.onDevice = false;
    samples.host.assign(viewport.sampleCount(), 0);
    if (samples.holdsStates) {
        read(viewport.cells()).forEachRun([&](Point start, Index length, State state) {
            const Point inside = start - viewport.origin;
            std::fill_n(samples.host.begin() + inside.y * viewport.size.width + inside.x, length,
                        state);
        });
    }
    return samples.holdsStates;
}

Bitmap soupIn(const Region& region, const Soup& soup) {
    Bitmap cells(region, planesFor(soup.highestState + 1));
    cells.update(region, [&](CellWord, Index word, Index y, int plane) {
        return soup.cells(word, y, plane);
    });
    return cells;
}

std::uint64_t checksumOf(const Bitmap& cells) {
    const Region& region = cells.region();
    const CellWord* next = cells.words().data();
    std::uint64_t sum = 0;
    for (int plane = 0; plane < cells.planes(); ++plane) {
        for (Index y = region.top; y < region.bottom; ++y) {
            for (Index word = wordOf(region.left); word <= wordOf(region.right - 1); ++word) {
                sum += checksumTerm(*next++, word, y, plane);
            }
        }
    }
    return sum;
}

} // namespace tessera
