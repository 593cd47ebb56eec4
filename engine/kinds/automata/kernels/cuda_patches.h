#pragma once

// Which patches a kernel is to step. NVRTC has no standard headers.

#include "kinds/automata/kernels/cuda_pass.h"

namespace tessera::cuda_pass {

/// All in device memory. The host does not know the count, so a kernel strides over the queue.
struct PatchQueue {
    /// Numbers in the PatchLattice, in any order.
    const Index* patches;
    const Index* count;
    /// Null, or a byte for each patch of the lattice. They start as 0. The kernel sets one to 1 if
    /// a new state of a cell on the grid differs from the state that it overwrote.
    unsigned char* changed;
};

} // namespace tessera::cuda_pass
