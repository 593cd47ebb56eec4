#pragma once

// What the CPU kernel is told. Kernels include no standard headers, so that they compile quickly.

namespace tessera::cpu_pass {

using Index = __INT64_TYPE__;
using Byte = unsigned char;
using Lane = __UINT64_TYPE__;

/// Tiles stepped together: one for each bit of a byte.
inline constexpr int kBatchTiles = 8;
/// A tile is read one cache line wide.
inline constexpr Index kLineBytes = 64;
/// Each generation spoils one more cell at either end of the line.
inline constexpr Index kHaloBytes = 3;
inline constexpr Index kMaxDepth = 8 * kHaloBytes;
inline constexpr Index kTileBytes = kLineBytes - 2 * kHaloBytes;
inline constexpr Index kMaxTileRows = 512;

/// The lines in one scratch plane: the tallest tile and its halo, padded so that the planes spread
/// evenly over the cache's sets.
inline constexpr Index kPlaneLines = 580;
inline constexpr Index kScratchBytes = (kPlaneLines * 2 * kBatchTiles + 2) * kLineBytes;

struct Tile {
    /// The tile's top-left byte in each grid. The source is read with a halo all round.
    const Byte* source;
    Byte* target;
    Index bytes;
    Index rows;
    /// The grid's edges, in cells from the tile's top-left corner.
    Index gridLeft;
    Index gridTop;
    Index gridRight;
    Index gridBottom;
};

struct Batch {
    /// No tile is taller than the first. Spare ones have no bytes.
    Tile tiles[kBatchTiles]; // NOLINT(modernize-avoid-c-arrays)
    /// Bytes from one row of a grid to the next.
    Index pitch;
    /// Generations to advance.
    Index depth;
    /// The source's generation, mod 2.
    Index phase;
    /// Whether cells beyond the grid's edges are kept dead.
    bool clip;
    /// kScratchBytes, aligned to a line.
    Byte* scratch;
};

using Kernel = void(const Batch*);

} // namespace tessera::cpu_pass
