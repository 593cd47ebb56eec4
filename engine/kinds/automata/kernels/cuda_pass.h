#pragma once

// What the CUDA kernel is told. NVRTC has no standard headers.

namespace tessera::cuda_pass {

using Index = long long;

inline constexpr int kGroupWords = 4;
inline constexpr Index kGroupCells = 128;

/// 128 neighbouring cells, interleaved: cell x is bit x / 4 of word x mod 4. The cells beside a
/// word's are then the next word's, and only the first and last words need a shift.
struct alignas(16) Group {
    unsigned words[kGroupWords]; // NOLINT(modernize-avoid-c-arrays)
};

/// A mask of a group's cells from `begin` up to `end`. Either may lie outside the group.
constexpr Group cellsBetween(Index begin, Index end) {
    Group mask{};
    for (int word = 0; word < kGroupWords; ++word) {
        const auto before = [word](Index cell) {
            const Index bits = (cell - word + kGroupWords - 1) / kGroupWords;
            if (bits >= 32) {
                return ~0U;
            }
            return bits <= 0 ? 0 : (1U << bits) - 1;
        };
        mask.words[word] = before(end) & ~before(begin);
    }
    return mask;
}

inline constexpr int kWarpLanes = 32;
/// A warp's first and last lanes only supply their neighbours.
inline constexpr int kWritingLanes = kWarpLanes - 2;
inline constexpr int kBlockThreads = 128;
/// There are kernels for one generation, and for this many or as many as the rule leaves room for.
inline constexpr int kMaxDepth = 8;
/// The kernel loads this many rows before it needs them, and so reads as far past the last.
inline constexpr int kRowsAhead = 2;

/// A patch is walked by four lanes, of which the middle two write.
inline constexpr int kPatchGroups = 2;
inline constexpr int kPatchLanes = kPatchGroups + 2;
inline constexpr int kPatchRows = 32;

/// With its halo. Two generations of so many fill a block's shared memory.
inline constexpr int kMostTileRows = 768;
inline constexpr int kMostTileDepth = kGroupCells / 2;

/// The rows to compute are cut into bands of equal height, the last of which overlaps the one
/// before. Laid end to end, the bands make one long row of groups, a lane for each.
struct Pass {
    /// The first group of the first row to compute, in each grid.
    const Group* source;
    Group* target;
    Index groupsPerRow;
    Index groupsPerPlane;
    Index rows;
    Index bandRows;
    Index bands;
    /// The grid's columns, in cells from the start of a row. Clipping kernels keep every cell
    /// outside these columns and the computed rows dead.
    Index gridLeft;
    Index gridRight;
    /// The source's generation, modulo the rule's phases.
    int phase;
};

} // namespace tessera::cuda_pass
