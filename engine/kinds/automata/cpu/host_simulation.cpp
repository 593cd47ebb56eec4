#include "kinds/automata/cpu/host_simulation.h"

#include "base/stopwatch.h"
#include "base/text.h"
#include "device/host/parallel_for.h"
#include "kinds/automata/cpu/host_sampler.h"
#include "kinds/automata/kernels/word_operations.h"

namespace tessera {
namespace {

/// The cells in a region's columns. Both rows start at the word of its left column.
void copyRow(const CellWord* from, const Region& columns, CellWord* to) {
    const Index last = wordsAcross(columns) - 1;
    for (const Index end : {Index{0}, last}) {
        to[end] = blend(to[end], from[end],
                        columnMask(wordOf(columns.left) + end, columns.left, columns.right));
    }
    std::copy_n(from + 1, std::max<Index>(0, last - 1), to + 1);
}

} // namespace

HostSimulation::HostSimulation(const Rule& rule, const Grid& grid, const Execution& execution)
    : GridSimulation(grid, rule.stateCount(), execution),
      layout_(grid.extent, planesFor(rule.stateCount()), rule.radius()) {
    // Asking takes longer than a small open grid takes to grow.
    constexpr double kTrifle = 4 << 20;
    if (layout_.bytes() > kTrifle) {
        requireMemory("a " + formatSize(grid.extent.size()) + " grid", 2 * layout_.bytes(),
                      availableHostMemory());
    }
    // One buffer, so that a small grid's generations share a huge page.
    constexpr Index kPage = 4096;
    const Index bytes = ceilDiv(static_cast<Index>(layout_.bytes()), kPage) * kPage;
    generations_ = HostBuffer(2 * bytes);
    current_ = generations_.as<CellWord>();
    next_ = current_ + bytes / Index{sizeof(CellWord)};
}

template <class Visit>
void HostSimulation::forEachRow(const Region& region, const Visit& visit) const {
    constexpr Index kWordsPerTask = 4096;
    const Index rows = ceilDiv(kWordsPerTask, wordsAcross(region) + 1);
    parallelFor(execution(), ceilDiv(region.height(), rows), [&](Index task, int thread) {
        const Index top = region.top + task * rows;
        for (Index y = top; y < std::min(top + rows, region.bottom); ++y) {
            visit(y, thread);
        }
    });
}

MemoryUse HostSimulation::memory() const {
    return {.host = generations_.size()};
}

void HostSimulation::sample(const Viewport& viewport, Residence /*residence*/,
                            Samples& samples) const {
    samples.viewport = viewport;
    samples.holdsStates = stateCount() > 2 && viewport.stride == 1;
    samples.onDevice = false;
    samples.host.resize(static_cast<std::size_t>(viewport.sampleCount()));
    const HostSampler sampler(current(), viewport);
    const Index width = viewport.size.width;
    parallelFor(execution(), viewport.size.height, [&](Index row, int) {
        const std::span values = std::span(samples.host).subspan(row * width, width);
        if (viewport.stride == 1) {
            sampler.readCells(row, values);
        } else {
            sampler.sampleRow(row, values);
        }
    });
}

Bitmap HostSimulation::read(const Region& region) const {
    Bitmap cells(region, layout_.planes);
    pack(cells.target());
    return cells;
}

void HostSimulation::writeCells(const Bitmap& cells) {
    unpack(cells.source(), {});
}

void HostSimulation::pack(const CellTarget& cells) const {
    const HostPlanes words = current();
    const Region inside = cells.region.intersected(extent());
    const Index first = wordOf(inside.left);
    forEachRow(inside, [&](Index y, int) {
        for (int plane = 0; plane < layout_.planes; ++plane) {
            copyRow(words.at(first, y, plane), inside, cells.at(first, y, plane));
        }
    });
}

void HostSimulation::unpack(const CellSource& cells, Point offset) {
    const HostPlanes words = current();
    const Region inside = cells.region.moved(offset).intersected(extent());
    const Index first = wordOf(inside.left);
    forEachRow(inside, [&](Index y, int) {
        if (offset.x == 0 && cells.planes >= layout_.planes) {
            for (int plane = 0; plane < layout_.planes; ++plane) {
                copyRow(cells.at(first, y - offset.y, plane), inside, words.at(first, y, plane));
            }
            return;
        }
        for (Index word = first; word <= wordOf(inside.right - 1); ++word) {
            unpackWord(words, inside, word, y, cells, offset);
        }
    });
    edited(inside);
}

void HostSimulation::fillCells(const Region& region, const Soup& soup) {
    const HostPlanes words = current();
    const Region inside = region.intersected(extent());
    forEachRow(inside, [&](Index y, int) {
        for (Index word = wordOf(inside.left); word <= wordOf(inside.right - 1); ++word) {
            storeWithin(words, inside, word, y,
                        [&](int plane) { return soup.cells(word, y, plane); });
        }
    });
    edited(inside);
}

Census HostSimulation::census() const {
    const HostPlanes words = current();
    const Region grid = extent();
    std::vector<Tally> tallies(static_cast<std::size_t>(execution().threads));
    const std::vector<bool> empty = rowsKnownEmpty();
    forEachRow(grid, [&](Index y, int thread) {
        if (!empty.empty() && empty[y - grid.top]) {
            return;
        }
        const CellWord* first = words.at(wordOf(grid.left), y, 0);
        Tally row;
        for (Index word = wordOf(grid.left); word <= wordOf(grid.right - 1); ++word) {
            if (words.layout.planes > 1 || first[word - wordOf(grid.left)] != 0) {
                row.add(words, word, y);
            }
        }
        tallies[static_cast<std::size_t>(thread)].merge(row);
    });
    return censusOf(tallies);
}

void HostSimulation::refreshMargin(Index reach) {
    if (shape().joinsEdges()) {
        const ScopedTimer timer(ownTimings().halo);
        if (shape().isPlainTorus()) {
            wrapMargin(reach);
        } else {
            foldMargin(reach);
        }
    }
}

void HostSimulation::foldMargin(Index reach) {
    const HostPlanes words = current();
    for (Index y = extent().top - reach; y < extent().bottom + reach; ++y) {
        const bool besideGrid = y >= extent().top && y < extent().bottom;
        const Index count = besideGrid ? sideWordCount(layout_) : layout_.pitch;
        for (Index index = 0; index < count; ++index) {
            foldWord(words, shape(), reach,
                     besideGrid ? sideWord(layout_, index) : layout_.firstWord + index, y);
        }
    }
}

void HostSimulation::wrapMargin(Index rows) {
    const HostPlanes words = current();
    const Region grid = extent();
    constexpr Index kRowsPerTask = 128;
    parallelFor(execution(), ceilDiv(grid.height(), kRowsPerTask), [&](Index task, int) {
        const Index top = grid.top + task * kRowsPerTask;
        for (Index side = 0; side < sideWordCount(layout_); ++side) {
            wrapWord(HostPlanes(words), sideWord(layout_, side), top,
                     std::min(top + kRowsPerTask, grid.bottom));
        }
    });
    for (Index row = 0; row < rows; ++row) {
        for (const Index y : {grid.top - 1 - row, grid.bottom + row}) {
            for (int plane = 0; plane < layout_.planes; ++plane) {
                std::copy_n(words.at(layout_.firstWord, wrapInto(y, grid.top, grid.bottom), plane),
                            layout_.pitch, words.at(layout_.firstWord, y, plane));
            }
        }
    }
}

} // namespace tessera
