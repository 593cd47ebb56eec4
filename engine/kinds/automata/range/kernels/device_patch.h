#pragma once

// What the CUDA kernels for range rules share. Cells are in the interleaved order of cuda_pass.h.

#include "kinds/automata/range/kernels/device_step.h"
#include "kinds/automata/range/kernels/next_states.h"

namespace tessera::range_device {

using cuda_pass::Group;
using cuda_pass::kGroupCells;
using cuda_pass::kGroupWords;
using cuda_pass::kWarpLanes;

inline constexpr unsigned kWholeWarp = 0xFFFFFFFF;

/// Where a patch lies. Its rows and columns of groups are counted from its top-left corner.
class Patch {
public:
    __device__ Patch(const Step& step, Index number)
        : step_(step), cells_(step.lattice.patch(number)), rowGroups_(step.layout.pitch / 2),
          planeGroups_(step.layout.planeWords() / 2),
          firstColumn_((wordOf(cells_.left) - step.layout.firstWord) / 2),
          corner_(step.layout.offsetOf(wordOf(cells_.left), cells_.top) / 2) {}

    __device__ int rows() const { return static_cast<int>(cells_.height()); }

    /// The first that is in memory.
    __device__ Index firstColumn() const { return -firstColumn_; }

    /// A column's group in row 0 of plane 0. Columns that are not in memory are too far from the
    /// grid to count for it, so the nearest one stands in.
    __device__ const Group* sourceColumn(Index column) const {
        return step_.source + corner_ +
               min(max(column, -firstColumn_), rowGroups_ - 1 - firstColumn_);
    }
    /// From there to another row and plane.
    __device__ Index offsetOf(int row, int plane) const {
        return row * rowGroups_ + plane * planeGroups_;
    }

    /// Which cells of one word of a column are on the grid.
    __device__ unsigned onGrid(int column, int word) const {
        const Index left = cells_.left + column * kGroupCells + word;
        const auto before = [&](Index x) {
            return static_cast<unsigned>(lowBits(ceilDiv(x - left, kGroupWords)));
        };
        return before(step_.layout.extent.right) & ~before(step_.layout.extent.left);
    }

    /// Writes a word's next states.
    __device__ void update(int row, int column, int word, unsigned cellsOnGrid, unsigned births,
                           unsigned survivals) {
        const Index group = corner_ + column;
        const auto load = [&](int plane) {
            return step_.source[group + offsetOf(row, plane)].words[word];
        };
        const auto store = [&](int plane, unsigned bits) {
            unsigned& target = step_.target[group + offsetOf(row, plane)].words[word];
            if (step_.queue.changed != nullptr && changes_ == 0) {
                changes_ = (target ^ bits) & cellsOnGrid;
            }
            target = bits & cellsOnGrid;
        };
        if (cellsOnGrid != 0) {
            storeNextStates(step_.states, step_.layout.planes, births, survivals, load, store);
        }
    }

    /// Whether this thread overwrote a cell with another state, if the queue asks.
    __device__ bool changed() const { return changes_ != 0; }

private:
    const Step& step_;
    Region cells_;
    Index rowGroups_;
    Index planeGroups_;
    Index firstColumn_;
    Index corner_;
    unsigned changes_ = 0;
};

__device__ inline bool holds(CountRange range, int count) {
    return static_cast<unsigned>(count - range.low) <=
           static_cast<unsigned>(range.high - range.low);
}

/// Gives each patch of the queue to a warp, and reports those that changed.
template <class StepPatch>
__device__ void stepQueueInWarps(const Step& step, const StepPatch& stepPatch) {
    constexpr Index kBlockWarps = kBlockThreads / kWarpLanes;
    const auto thread = static_cast<int>(threadIdx.x);
    // Neighbours in the queue go to different blocks, so that a short queue spreads out.
    for (Index place = Index{thread / kWarpLanes} * gridDim.x + blockIdx.x;
         place < *step.queue.count; place += kBlockWarps * gridDim.x) {
        const Index number = step.queue.patches[place];
        Patch patch(step, number);
        stepPatch(patch, thread % kWarpLanes);
        if (patch.changed()) {
            step.queue.changed[number] = 1;
        }
    }
}

} // namespace tessera::range_device
