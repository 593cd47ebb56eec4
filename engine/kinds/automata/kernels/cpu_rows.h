#pragma once

// A few long rows, stepped where they lie. Tiles and patches would be mostly halo.

#include "kinds/automata/kernels/cpu_pass.h"

namespace tessera::cpu_pass {

/// The widest vector.
inline constexpr Index kLeastRowWords = 8;

/// One generation. Distances are in words, and the words beside each row are read too.
struct RowBatch {
    const Lane* source;
    Lane* target;
    /// At least kLeastRowWords.
    Index words;
    Index rows;
    Index pitch;
    Index planeWords;
    /// From `source` to the rows that count as above the first, and below the last.
    Index above;
    Index below;
    /// The generation, mod 2.
    Index phase;
};

using RowKernel = void(const RowBatch*);

} // namespace tessera::cpu_pass
