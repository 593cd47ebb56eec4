#pragma once

#include "kinds/automata/kernels/cuda_pass.h"

namespace tessera::cuda_tree {

inline constexpr int kThreads = 256;
inline constexpr int kMaxDepth = 4;
inline constexpr int kPatchWidth = cuda_pass::kGroupCells;
inline constexpr int kPatchHeight = 32;
/// A patch is unpacked with a border of kMaxDepth cells.
inline constexpr int kPitch = kPatchWidth + 2 * kMaxDepth;
inline constexpr int kMostLevels = 9;

/// A TreeRule, with its entries in device memory.
struct Tree {
    const unsigned* entries;
    /// For even generations and odd.
    unsigned roots[2]; // NOLINT(modernize-avoid-c-arrays)
    int levels;
    /// From a cell to the one that each level asks about, in an unpacked patch.
    int offsets[kMostLevels]; // NOLINT(modernize-avoid-c-arrays)
};

} // namespace tessera::cuda_tree
