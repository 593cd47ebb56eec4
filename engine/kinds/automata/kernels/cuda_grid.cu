// What is done to a grid on the GPU, besides stepping it.

#include "kinds/automata/kernels/cuda_words.h"

namespace tessera {

// Every region lies inside the grid.

extern "C" __global__ void fillRegion(Group* groups, GridLayout layout, Region region, Soup soup) {
    const InterleavedWords words{groups, layout};
    forEachWord(region, [&](Index word, Index y, Index) {
        storeWithin(words, region, word, y, [&](int plane) { return soup.cells(word, y, plane); });
    });
}

// Packed cells lie on the device, or in pinned host memory.

extern "C" __global__ void packRegion(Group* groups, GridLayout layout, Region region,
                                      CellTarget cells) {
    const InterleavedWords words{groups, layout};
    forEachWord(region, [&](Index word, Index y, Index) {
        for (int plane = 0; plane < layout.planes; ++plane) {
            *cells.at(word, y, plane) = loadWithin(words, region, word, y, plane);
        }
    });
}

extern "C" __global__ void unpackRegion(Group* groups, GridLayout layout, Region region,
                                        CellSource cells, Point offset) {
    const InterleavedWords words{groups, layout};
    forEachWord(region, [&](Index word, Index y, Index) {
        unpackWord(words, region, word, y, cells, offset);
    });
}

/// Reads only the grid's own cells, which it never changes, so the threads need no order.
extern "C" __global__ void wrapMargin(Group* groups, GridLayout layout, Index rows) {
    const InterleavedWords words{groups, layout};
    const Region& grid = layout.extent;
    forEachItem({sideWordCount(layout), grid.height()}, [&](Index side, Index row) {
        wrapWord(words, sideWord(layout, side), grid.top + row, grid.top + row + 1);
    });
    forEachItem({layout.pitch / 2, 2 * rows}, [&](Index column, Index row) {
        const Index y = row < rows ? grid.top - 1 - row : grid.bottom + row - rows;
        const Index word = layout.firstWord + 2 * column;
        const Index x = word * kWordCells;
        if (x < grid.left || x + kGroupCells > grid.right) {
            wrapWord(words, word, y, y + 1);
            wrapWord(words, word + 1, y, y + 1);
            return;
        }
        const Group* from = words.groupAt({x, wrapInto(y, grid.top, grid.bottom)});
        for (Index plane = 0; plane < layout.planes; ++plane) {
            words.groupAt({x, y})[plane * layout.planeWords() / 2] =
                from[plane * layout.planeWords() / 2];
        }
    });
}

extern "C" __global__ void foldMargin(Group* groups, GridLayout layout, Grid grid, Index reach) {
    const InterleavedWords words{groups, layout};
    const Region& cells = layout.extent;
    forEachItem({sideWordCount(layout), cells.height()}, [&](Index side, Index row) {
        foldWord(words, grid, reach, sideWord(layout, side), cells.top + row);
    });
    forEachItem({layout.pitch, 2 * reach}, [&](Index column, Index row) {
        const Index y = row < reach ? cells.top - 1 - row : cells.bottom + row - reach;
        foldWord(words, grid, reach, layout.firstWord + column, y);
    });
}

/// A warp shares the rows of a region. The signatures start as 0.
extern "C" __global__ void signRegions(Group* groups, GridLayout layout, const Region* regions,
                                       Index count, unsigned long long* signatures) {
    const InterleavedWords words{groups, layout};
    forEachItem({cuda_pass::kWarpLanes, count}, [&](Index lane, Index index) {
        const Region cells = regions[index];
        for (Index y = cells.top + lane; y < cells.bottom; y += cuda_pass::kWarpLanes) {
            const std::uint64_t row = signatureOf(words, {cells.left, y, cells.right, y + 1});
            atomicAdd(signatures + index,
                      static_cast<unsigned long long>(checksumTerm(row, 0, y, 0)));
        }
    });
}

extern "C" __global__ void sampleStates(Group* groups, GridLayout layout, Viewport viewport,
                                        std::uint8_t* samples) {
    const InterleavedWords words{groups, layout};
    forEachItem(viewport.size, [&](Index column, Index row) {
        const Point cell = viewport.origin + Point{column, row};
        samples[row * viewport.size.width + column] =
            layout.extent.contains(cell) ? words.stateOf(cell) : 0;
    });
}

extern "C" __global__ void sampleViewport(Group* groups, GridLayout layout, Viewport viewport,
                                          std::uint8_t* samples) {
    const InterleavedWords words{groups, layout};
    forEachItem(viewport.size, [&](Index column, Index row) {
        const Region cells = viewport.cellsOfSample(column, row).intersected(layout.extent);
        std::uint8_t value = 0;
        if (!cells.empty()) {
            const Index live =
                layout.planes == 1 ? words.count<true>(cells) : words.count<false>(cells);
            value = sampleValue(live, cells.width() * cells.height());
            if (layout.planes > 1 && live > 0) {
                value = tintedSample(value, words.firstState(cells), layout.planes);
            }
        }
        samples[row * viewport.size.width + column] = value;
    });
}

/// Leaves a tally for each warp.
extern "C" __global__ void tallyCells(Group* groups, GridLayout layout, Tally* tallies) {
    const InterleavedWords words{groups, layout};
    Tally tally;
    forEachWord(layout.extent, [&](Index word, Index y, Index) { tally.add(words, word, y); });
    for (int distance = cuda_pass::kWarpLanes / 2; distance > 0; distance /= 2) {
        const auto other = [&](auto value) { return __shfl_xor_sync(0xFFFFFFFF, value, distance); };
        const Region& bounds = tally.bounds;
        tally.merge(
            {other(tally.population),
             other(tally.checksum),
             {other(bounds.left), other(bounds.top), other(bounds.right), other(bounds.bottom)}});
    }
    if (threadIdx.x % cuda_pass::kWarpLanes == 0) {
        tallies[(Index{blockIdx.x} * blockDim.x + threadIdx.x) / cuda_pass::kWarpLanes] = tally;
    }
}

} // namespace tessera
