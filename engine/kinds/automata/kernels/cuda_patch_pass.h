#pragma once

#include "kinds/automata/grid_layout.h"
#include "kinds/automata/kernels/cuda_patches.h"
#include "kinds/automata/patch_lattice.h"

namespace tessera {

/// Some generations from one buffer into the other. It can be a kernel's argument.
struct DevicePass {
    /// Group `(plane * layout.planeWords() + layout.offsetOf(word, y)) / 2` holds a word. The
    /// source's margin is valid for `depth` times the rule's radius.
    cuda_pass::Group* source;
    cuda_pass::Group* target;
    GridLayout layout;
    /// It starts at the first group of a row, so in the margin, and at the grid's top.
    PatchLattice lattice;
    Index depth;
    /// The source's.
    Index generation;
    /// Whether cells outside the grid must be kept dead from one generation to the next.
    bool clip;
};

} // namespace tessera
