#pragma once

// What the host must know of cuda_sparse.cu. NVRTC has no standard headers.

namespace tessera::cuda_sparse {

constexpr int kSide = 192;
/// One word of 32 cells, which is also the most generations in a pass.
constexpr int kHalo = 32;
constexpr int kBlockWarps = 4;

/// The pools are in device memory, and the rest may be pinned. All are laid out as
/// tiles/tile_words.h says.
struct Pass {
    /// Nine slots for each tile.
    const unsigned* blocks;
    const unsigned* source;
    unsigned* target;
    /// Two sets of zones for each tile.
    unsigned* news;
    unsigned tiles;
    int depth;
    int phase;
};

} // namespace tessera::cuda_sparse
