#pragma once

#include "base/region.h"
#include "device/gpu.h"

namespace tessera {

/// For the kernels that stride over their items, as in kernels/cuda_words.h.
inline constexpr int kStridingThreads = 256;

inline Index stridingBlocks(Index items) {
    constexpr Index kBlocksPerMultiprocessor = 8;
    return std::clamp<Index>(ceilDiv(items, kStridingThreads), 1,
                             kBlocksPerMultiprocessor * gpu().multiprocessors);
}

} // namespace tessera
