#pragma once

// Small patches, copied out of a grid with their halos so that a row is one 64-bit word.

#include "kinds/automata/kernels/cpu_pass.h"

namespace tessera::cpu_pass {

inline constexpr Index kPatchSide = 48;
/// The halo on the left and right, and so the most generations in one pass.
inline constexpr Index kPatchHalo = 8;
inline constexpr Index kPatchRows = kPatchSide + 2 * kPatchHalo;
/// Patches lie side by side, to be the lanes of a vector.
inline constexpr Index kPatchLanes = 8;

/// Stepped in place. Each generation spoils one more cell on every side.
struct PatchBatch {
    /// `cells[(row * planes + plane) * kPatchLanes + patch]`
    Lane* cells;
    /// Null, or `inside[row * kPatchLanes + patch]`: the cells that may live.
    const Lane* inside;
    Index patches;
    /// With `depth` rows of halo above and below.
    Index rows;
    Index depth;
    /// The generation, mod 2.
    Index phase;
};

using PatchKernel = void(const PatchBatch*);

} // namespace tessera::cpu_pass
