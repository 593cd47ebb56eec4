#pragma once

#include "kinds/automata/kernels/cuda_pass.h"
#include "kinds/automata/patch_lattice.h"

namespace tessera {

/// What the kernels of cuda_wake.cu are told. The pointers are to device memory.
struct Waking {
    PatchLattice lattice;
    Grid grid;
    /// How far a change can spread in the coming pass.
    Index reach;
    /// A byte for each patch, which is read and cleared.
    unsigned char* changed;
    /// For each patch, the number of the last pass for which it was queued.
    unsigned long long* queuedFor;
    unsigned long long passNumber;
    cuda_pass::Index* queue;
    /// Starts as 0.
    cuda_pass::Index* count;
};

} // namespace tessera
