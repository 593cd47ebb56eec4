// Steps a rule that has no small circuit. A block unpacks a patch into shared memory, at a byte a
// cell, walks the rule's tree for each cell and generation, and packs the patch again.

#include "kinds/automata/kernels/cuda_tree.h"

#include "kinds/automata/kernels/cuda_patch_pass.h"
#include "kinds/automata/kernels/cuda_words.h"

namespace tessera::cuda_tree {
namespace {

constexpr int kUnpackedCells = (kPatchHeight + 2 * kMaxDepth) * kPitch;

/// Calls `visit(cell, place)` for the patch and `border` cells round it, and waits for the block.
template <class Visit>
__device__ void forEachCell(const Region& patch, int border, const Visit& visit) {
    const Point corner = patch.origin() - Point{kMaxDepth, kMaxDepth};
    const Region wanted = patch.grown(border).moved(Point{} - corner);
    const auto left = static_cast<int>(wanted.left);
    const auto right = static_cast<int>(wanted.right);
    const auto end = static_cast<int>(wanted.bottom * kPitch);
    for (auto place = static_cast<int>(wanted.top * kPitch + threadIdx.x); place < end;
         place += kThreads) {
        if (const int x = place % kPitch; x >= left && x < right) {
            visit(corner + Point{x, place / kPitch}, place);
        }
    }
    __syncthreads();
}

__device__ State nextState(const Tree& tree, unsigned root, const State* cell) {
    unsigned entry = root;
#pragma unroll
    for (int level = 0; level < kMostLevels; ++level) {
        if (level < tree.levels) {
            entry = tree.entries[entry + cell[tree.offsets[level]]];
        }
    }
    return static_cast<State>(entry);
}

/// A warp packs a row. Returns true to some thread if a cell changed.
__device__ bool pack(const DevicePass& pass, const Region& patch, const State* states) {
    const InterleavedWords target{pass.target, pass.layout};
    const Region& grid = pass.layout.extent;
    const Group onGrid = cuda_pass::cellsBetween(grid.left - patch.left, grid.right - patch.left);
    const Index lane = threadIdx.x % cuda_pass::kWarpLanes;
    bool changed = false;
    for (Index row = threadIdx.x / cuda_pass::kWarpLanes; row < patch.height();
         row += kThreads / cuda_pass::kWarpLanes) {
        const State* own = states + (row + kMaxDepth) * kPitch + kMaxDepth + lane * kGroupWords;
        Group* group = target.groupAt({patch.left, patch.top + row});
        for (int plane = 0; plane < pass.layout.planes; ++plane) {
            Group digits{};
            for (int word = 0; word < kGroupWords; ++word) {
                digits.words[word] =
                    __ballot_sync(0xFFFFFFFF, (own[word] >> plane) & 1) & onGrid.words[word];
            }
            if (lane == 0) {
                const Group old = *group;
                for (int word = 0; word < kGroupWords; ++word) {
                    changed |= (old.words[word] & onGrid.words[word]) != digits.words[word];
                }
                *group = digits;
            }
            group += pass.layout.planeWords() / 2;
        }
    }
    return changed;
}

} // namespace

extern "C" __global__ void __launch_bounds__(kThreads)
    stepTree(const DevicePass pass, const cuda_pass::PatchQueue queue, const Tree tree) {
    __shared__ State states[2][kUnpackedCells];
    const InterleavedWords source{pass.source, pass.layout};
    const Region& grid = pass.layout.extent;
    const auto depth = static_cast<int>(pass.depth);
    for (Index item = blockIdx.x; item < *queue.count; item += gridDim.x) {
        const Region patch = pass.lattice.patch(queue.patches[item]);
        // The first patch of a row starts in the margin, where the memory does.
        forEachCell(patch, depth, [&](Point cell, int place) {
            states[0][place] = grid.grown(depth).contains(cell) ? source.stateOf(cell) : 0;
        });
        for (int step = 1; step <= depth; ++step) {
            const unsigned root = (pass.generation + step) % 2 == 0 ? tree.roots[1] : tree.roots[0];
            forEachCell(patch, depth - step, [&](Point cell, int place) {
                const bool lives = !pass.clip || grid.contains(cell);
                states[step % 2][place] =
                    lives ? nextState(tree, root, &states[1 - step % 2][place]) : 0;
            });
        }
        if (pack(pass, patch, states[depth % 2]) && queue.changed != nullptr) {
            queue.changed[queue.patches[item]] = 1;
        }
        __syncthreads();
    }
}

} // namespace tessera::cuda_tree
