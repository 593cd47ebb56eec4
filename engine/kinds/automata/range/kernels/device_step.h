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
inline constexpr int kPatchWidth = kLaneCells * cuda_pass::kWarpLanes;
/// `stepTaps` gives each patch of that width to a warp too, and each lane a word. It adds so many
/// cells at a time.
inline constexpr int kBatchTaps = 7;
/// Its counts have so many bits, or else 32.
inline constexpr int kFewCountBits = 12;

/// In device memory.
template <class Item> struct List {
    const Item* first;
    int size;

    constexpr const Item* begin() const { return first; }
    constexpr const Item* end() const { return first + size; }
};

/// A cell to count, from the centre. A batch is filled up with taps that are far above any patch.
struct Tap {
    static constexpr int kNowhere = -(1 << 20);

    int dx = 0;
    int dy = kNowhere;
};

struct alignas(16) TapBatch {
    Tap taps[kBatchTaps]; // NOLINT(modernize-avoid-c-arrays)
    /// All ones if it counts dead cells instead, which is how to subtract.
    unsigned inversion = 0;
    /// How often the sum so far is doubled first. The highest bits of the weights come first.
    int doublings = 0;
};

/// How to count any neighbourhood, modulo 2 to the power of `bits`.
struct TapSum {
    List<TapBatch> batches;
    /// What makes up for the inversions.
    int bias;
    /// Added to every count, so that none is negative.
    int offset;
    /// Whether the batches give only the change from the cell above.
    bool slides;
    int bits;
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
    /// The square needs none.
    TapSum sum;
};

} // namespace tessera::range_device
