// Advances a small grid by up to 64 generations in one launch. On such a grid cuda_pass.cu would
// spend its time on launches, and on filling pipelines.
//
// A block takes one column of groups in one band, with a halo of half a group on each side and a
// row for each generation above and below. Each thread keeps one row of this tile in registers, and
// shows it to its neighbours in shared memory. What is wrong at the tile's edge spreads by a cell a
// generation, and so never leaves the halo.

#include "kinds/automata/kernels/cuda_gate.h"
#include "kinds/automata/kernels/cuda_pass.h"

namespace tessera::cuda_pass {
namespace {

#include "rule.h"

static_assert(kStatePlanes == 1);

/// A row of a tile.
struct Strip {
    Group west;
    Group east;
};

/// The 128 cells from the middle of one group to the middle of the next.
TESSERA_INLINE Group between(const Group& west, const Group& east) {
    Group middle;
#pragma unroll
    for (int word = 0; word < kGroupWords; ++word) {
        middle.words[word] = __funnelshift_r(west.words[word], east.words[word], 16);
    }
    return middle;
}

/// Of one word of a group, given the groups beside it.
template <int kPhase>
TESSERA_INLINE auto summaryOf(const Group& west, const Group& own, const Group& east, int word) {
    constexpr int kLast = kGroupWords - 1;
    const Cell centre{{own.words[word]}};
    const Cell left{
        {word > 0 ? own.words[word - 1] : __funnelshift_l(west.words[kLast], own.words[kLast], 1)}};
    const Cell right{
        {word < kLast ? own.words[word + 1] : __funnelshift_r(own.words[0], east.words[0], 1)}};
    return Logic<kPhase>::summarise(centre, expose(left), expose(centre), expose(right));
}

template <int kPhase>
TESSERA_INLINE Strip nextGeneration(const Strip& above, const Strip& middle, const Strip& below) {
    Strip next;
#pragma unroll
    for (int word = 0; word < kGroupWords; ++word) {
        const auto ofWest = [word](const Strip& row) {
            return summaryOf<kPhase>({}, row.west, row.east, word);
        };
        const auto ofEast = [word](const Strip& row) {
            return summaryOf<kPhase>(row.west, row.east, {}, word);
        };
        next.west.words[word] =
            Logic<kPhase>::nextState(ofWest(above), ofWest(middle), ofWest(below)).planes[0];
        next.east.words[word] =
            Logic<kPhase>::nextState(ofEast(above), ofEast(middle), ofEast(below)).planes[0];
    }
    return next;
}

template <bool kClip> TESSERA_INLINE void stepTile(const Pass& pass, int depth) {
    // Generations take turns in the two halves, so that one barrier does for each.
    __shared__ Group shown[2][2][kMostTileRows];
    const int own = int(threadIdx.x);
    const int above = max(own - 1, 0);
    const int below = min(own + 1, int(blockDim.x) - 1);
    const Index column = blockIdx.x % pass.groupsPerRow;
    const Index row = blockIdx.x / pass.groupsPerRow * pass.bandRows - depth + own;

    const auto load = [&](Index at) {
        const bool exists = at >= 0 && at < pass.groupsPerRow && row < pass.rows + depth;
        return exists ? pass.source[row * pass.groupsPerRow + at] : Group{};
    };
    Strip cells{between(load(column - 1), load(column)), between(load(column), load(column + 1))};

    const bool onGrid = row >= 0 && row < pass.rows;
    const auto maskFrom = [&](Index first) {
        return onGrid ? cellsBetween(pass.gridLeft - first, pass.gridRight - first) : Group{};
    };
    const Strip mask{maskFrom(column * kGroupCells - kGroupCells / 2),
                     maskFrom(column * kGroupCells + kGroupCells / 2)};

    for (int generation = 0; generation < depth; ++generation) {
        auto& [wests, easts] = shown[generation % 2];
        wests[own] = cells.west;
        easts[own] = cells.east;
        __syncthreads();
        const Strip upper{wests[above], easts[above]};
        const Strip lower{wests[below], easts[below]};
        // NOLINTBEGIN(misc-redundant-expression): most rules have one phase
        cells = (pass.phase + generation) % kPhases == 0
                    ? nextGeneration<0>(upper, cells, lower)
                    : nextGeneration<kPhases - 1>(upper, cells, lower);
// NOLINTEND(misc-redundant-expression)
#pragma unroll
        for (int word = 0; word < (kClip ? kGroupWords : 0); ++word) {
            cells.west.words[word] &= mask.west.words[word];
            cells.east.words[word] &= mask.east.words[word];
        }
    }
    if (onGrid && own >= depth && own < depth + pass.bandRows) {
        pass.target[row * pass.groupsPerRow + column] = between(cells.west, cells.east);
    }
}

} // namespace

extern "C" __global__ void __launch_bounds__(kMostTileRows) tiles(const Pass pass, int depth) {
    stepTile<false>(pass, depth);
}

extern "C" __global__ void __launch_bounds__(kMostTileRows)
    clippedTiles(const Pass pass, int depth) {
    stepTile<true>(pass, depth);
}

} // namespace tessera::cuda_pass
