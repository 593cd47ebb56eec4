#pragma once

// What the CUDA kernels for range rules are told.

#include "kinds/automata/grid_layout.h"
#include "kinds/automata/kernels/cuda_patches.h"
#include "kinds/automata/patch_lattice.h"
#include "kinds/automata/rules/range_counts.h"

namespace tessera::range_device {

inline constexpr int kBlockThreads = cuda_pass::kBlockThreads;

/// `stepSquare` gives each patch to a warp, and each lane this many cells of every row.
inline constexpr int kLaneCells = 32;
inline constexpr int kSquarePatchWidth = kLaneCells * cuda_pass::kWarpLanes;
/// `stepSpans` gives each patch to a block, and each thread a column.
inline constexpr Size kSpanPatch{cuda_pass::kGroupCells, 16};

/// In device memory.
template <class Item> struct List {
    const Item* first;
    int size;

    constexpr const Item* begin() const { return first; }
    constexpr const Item* end() const { return first + size; }
};

/// Cells of one weight in a row of the neighbourhood, from `left` to `right` of the centre.
struct WeightRun {
    int left;
    int right;
    int weight;
};

struct Step {
    const cuda_pass::Group* source;
    cuda_pass::Group* target;
    GridLayout layout;
    PatchLattice lattice;
    cuda_pass::PatchQueue queue;
    int radius;
    int states;
    List<CountRange> birth;
    List<CountRange> survival;
    /// For each row of the neighbourhood, from the top. The square needs none.
    const List<WeightRun>* spanRows;
};

} // namespace tessera::range_device
