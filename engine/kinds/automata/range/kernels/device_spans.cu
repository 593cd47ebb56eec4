// One generation of a range rule with any neighbourhood.
//
// A block keeps running sums along some rows in shared memory, so that each span of the
// neighbourhood is the difference of two of them.

#include "kinds/automata/range/kernels/device_patch.h"
#include "kinds/automata/rules/range_rule.h"

namespace tessera::range_device {
namespace {

constexpr int kSpanRows = kSpanPatch.height;

/// On each side of a patch. A span's sum starts from the cell before it.
constexpr int haloGroups(int radius) {
    return radius / static_cast<int>(kGroupCells) + 1;
}

using RowSums = unsigned short[(2 * haloGroups(RangeRule::kRadiusLimit) + 1) * kGroupCells];

/// Each thread leaves one sum for each group: that of the cells in state 1, up to and including
/// those that `upToThread` marks.
__device__ void sumRow(const Step& step, const Patch& patch, int row, const Group& upToThread,
                       RowSums& sums) {
    const int halo = haloGroups(step.radius);
    int earlier = 0;
    for (int column = -halo; column <= halo; ++column) {
        int sum = earlier;
#pragma unroll
        for (int word = 0; word < kGroupWords; ++word) {
            const unsigned cells = cellsInStateOne(step.layout.planes, [&](int plane) {
                return patch.sourceColumn(column)[patch.offsetOf(row, plane)].words[word];
            });
            sum += __popc(cells & upToThread.words[word]);
            earlier += __popc(cells);
        }
        sums[(column + halo) * kGroupCells + threadIdx.x] = static_cast<unsigned short>(sum);
    }
}

/// Lane n gets the warp's word of row n.
__device__ unsigned cellsCounting(const List<CountRange>& ranges, const int (&counts)[kSpanRows],
                                  int lane) {
    unsigned cells = 0;
#pragma unroll 1
    for (const CountRange range : ranges) {
#pragma unroll
        for (int row = 0; row < kSpanRows; ++row) {
            const unsigned ofRow = __ballot_sync(kWholeWarp, holds(range, counts[row]) ? 1 : 0);
            cells |= row == lane ? ofRow : 0;
        }
    }
    return cells;
}

/// Each warp has the cells of one word of the patch's group.
__device__ void stepSpanPatch(const Step& step, Patch& patch, int word, int lane) {
    static_assert(kBlockThreads == kGroupCells && kSpanRows <= kWarpLanes);
    // Rows are numbered from the top of the first cell's neighbourhood, and reused in a ring.
    __shared__ RowSums ring[kSpanRows];
    const Group upToThread = cuda_pass::cellsBetween(0, threadIdx.x + 1);
    const int x =
        static_cast<int>(haloGroups(step.radius) * kGroupCells) + kGroupWords * lane + word;

    int counts[kSpanRows] = {};
    for (int newest = 0; newest < 2 * step.radius + kSpanRows; ++newest) {
        if (newest < 2 * step.radius + patch.rows()) {
            sumRow(step, patch, newest - step.radius, upToThread, ring[newest % kSpanRows]);
        }
        const int oldest = newest - (kSpanRows - 1);
        if (oldest < 0) {
            continue;
        }
        __syncthreads();
#pragma unroll 1
        for (const WeightRun span : step.spanRows[oldest]) {
#pragma unroll
            for (int row = 0; row < kSpanRows; ++row) {
                const RowSums& sums = ring[(oldest + row) % kSpanRows];
                counts[row] += span.weight * (sums[x + span.right] - sums[x + span.left - 1]);
            }
        }
        __syncthreads();
    }
    const unsigned births = cellsCounting(step.birth, counts, lane);
    const unsigned survivals = cellsCounting(step.survival, counts, lane);
    if (lane < patch.rows()) {
        patch.update(lane, 0, word, patch.onGrid(0, word), births, survivals);
    }
}

} // namespace

extern "C" __global__ void __launch_bounds__(kBlockThreads) stepSpans(Step step) {
    const auto thread = static_cast<int>(threadIdx.x);
    stepQueue(step, blockIdx.x, gridDim.x, [&](Patch& patch) {
        stepSpanPatch(step, patch, thread / kWarpLanes, thread % kWarpLanes);
    });
}

} // namespace tessera::range_device
