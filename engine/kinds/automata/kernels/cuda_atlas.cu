// What the `tiles` algorithm does on the GPU, besides stepping. Each thread block takes a tile.

#include "device/viewport.h"
#include "kinds/automata/tiles/tile_words.h"

namespace tessera {

/// Calls `visit(word, y)` for this thread's share of a rectangle of words.
template <class Visit> __device__ void forOwnWords(Index across, Index rows, const Visit& visit) {
    const auto width = static_cast<unsigned>(across);
    for (unsigned item = threadIdx.x; item < across * rows; item += blockDim.x) {
        visit(static_cast<int>(item % width), static_cast<int>(item / width));
    }
}

extern "C" __global__ void gatherTiles(Atlas atlas, const TileBlock* blocks, const CellWord* pool,
                                       CellWord* cells) {
    const Index across = atlas.pitch() / kWordCells;
    for (int plane = 0; plane < atlas.shape.planes; ++plane) {
        CellWord* own = cells + atlas.offsetOf(blockIdx.x, plane);
        forOwnWords(across, atlas.pitch(), [&](int word, int y) {
            own[y * atlas.rowWords() + word] =
                atlas.gathered(pool, blocks[blockIdx.x], word, y, plane);
        });
    }
}

/// `news` starts as zeros.
extern "C" __global__ void scatterTiles(Atlas atlas, const TileBlock* blocks, const CellWord* cells,
                                        CellWord* pool, TileNews* news) {
    const TileSlot slot = blocks[blockIdx.x].slots[TileBlock::kSelf];
    TileNews found{};
    for (int plane = 0; plane < atlas.shape.planes; ++plane) {
        const CellWord* own = cells + atlas.offsetOf(blockIdx.x, plane);
        forOwnWords(atlas.shape.rowWords(), atlas.shape.side, [&](int word, int y) {
            atlas.scatter(own, word, y, pool[atlas.shape.offsetOf(slot, word, y, plane)], found);
        });
    }
    for (int lanes = 1; lanes < 32; lanes *= 2) {
        found.live |= __shfl_xor_sync(~0U, found.live, lanes);
        found.changed |= __shfl_xor_sync(~0U, found.changed, lanes);
    }
    if (threadIdx.x % 32 == 0) {
        atomicOr(&news[blockIdx.x].live, found.live);
        atomicOr(&news[blockIdx.x].changed, found.changed);
    }
}

/// Adds each tile's live cells to the counts of their samples. With several planes, each count is
/// followed by its sample's `firstCellKey`.
extern "C" __global__ void countTiles(TileShape shape, const PlacedTile* tiles,
                                      const CellWord* pool, Viewport viewport,
                                      unsigned long long* counts) {
    const PlacedTile tile = tiles[blockIdx.x];
    const Region seen = viewport.cells();
    forOwnWords(shape.rowWords(), shape.side, [&](int word, int y) {
        const Point start = tile.corner + Point{word * kWordCells, y};
        CellWord live = 0;
        for (int plane = 0; plane < shape.planes && start.y >= seen.top && start.y < seen.bottom;
             ++plane) {
            live |= pool[shape.offsetOf(tile.slot, word, y, plane)] &
                    columnMask(0, seen.left - start.x, seen.right - start.x);
        }
        while (live != 0) {
            const int bit = __ffsll(static_cast<long long>(live)) - 1;
            const Index column = (start.x + bit - seen.left) / viewport.stride;
            const CellWord own = lowBits(seen.left + (column + 1) * viewport.stride - start.x);
            const Index row = (start.y - seen.top) / viewport.stride;
            unsigned long long* sample =
                counts + (row * viewport.size.width + column) * (shape.planes > 1 ? 2 : 1);
            atomicAdd(sample, static_cast<unsigned long long>(__popcll(live & own)));
            if (shape.planes > 1) {
                unsigned state = 0;
                for (int plane = 0; plane < shape.planes; ++plane) {
                    state |= ((pool[shape.offsetOf(tile.slot, word, y, plane)] >> bit) & 1U)
                             << plane;
                }
                const Point within =
                    start + Point{bit, 0} - viewport.cellsOfSample(column, row).origin();
                atomicMax(sample + 1, firstCellKey(within, state));
            }
            live &= ~own;
        }
    });
}

/// Here a thread block takes a row of samples.
extern "C" __global__ void finishSamples(const unsigned long long* counts, Viewport viewport,
                                         int planes, std::uint8_t* samples) {
    const double area = Size{viewport.stride, viewport.stride}.area();
    for (Index column = threadIdx.x; column < viewport.size.width; column += blockDim.x) {
        const Index index = blockIdx.x * viewport.size.width + column;
        const auto count = static_cast<double>(counts[planes > 1 ? 2 * index : index]);
        const auto state = static_cast<std::uint8_t>(planes > 1 ? counts[2 * index + 1] : 0);
        const auto value = static_cast<std::uint8_t>(ceil(255 * count / area));
        samples[index] =
            planes > 1 && viewport.stride == 1 ? state : tintedSample(value, state, planes);
    }
}

} // namespace tessera
