#pragma once

#include "kinds/automata/kernel_choice.h"
#include "kinds/automata/quadtree/quadtree.h"

namespace tessera {

/// HashLife's base case: from a square of four leaves, the leaf in their middle some generations
/// on.
class LeafStepper : public Interface {
public:
    /// The cells of the north-west, north-east, south-west and south-east leaf.
    using Square = std::array<const std::uint32_t*, 4>;

    virtual int leafLevel() const = 0;
    /// `steps` is from 1 to half a leaf's side, and `phase` is the generation mod 2. The results
    /// lie `stride` words apart. Any number of threads may call it at once.
    virtual void step(std::span<const Square> squares, int steps, int phase, std::uint32_t* results,
                      int stride) const = 0;
};

/// A rule with a circuit gets leaves of 16x16 cells, one square in each lane of a vector. A large
/// table is applied a cell at a time, so it gets 8x8, of which more are remembered.
std::unique_ptr<LeafStepper> makeLeafStepper(KernelChoice& kernels, InstructionSet instructionSet);

} // namespace tessera
