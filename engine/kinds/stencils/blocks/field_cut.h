#pragma once

#include "distribute/partition.h"
#include "kinds/stencils/blocks/program_part.h"

namespace tessera {

/// A grid of fields cut into blocks, with the halos that they need.
class FieldCut : public Partition {
public:
    /// Throws InputError if an axis cannot be cut, or a block would be thinner than its halo.
    FieldCut(const stencil::Program& program, const Cutting& cutting, int ranks);

    /// The steps between exchanges, and the depth of the halo along each axis that is cut.
    Index roundSteps() const { return roundSteps_; }
    const Triple& halo() const { return halo_; }
    /// Of a holder's block and its halo.
    stencil::Placement placementOf(int rank) const;
    Triple sizeOf(int rank) const;
    /// `side` is -1 or 1. Nothing if there is no cut there.
    std::optional<int> rankBeside(int rank, int axis, int side) const;

private:
    void chooseRound(const stencil::Program& program);

    Triple size_;
    Index roundSteps_ = 1;
    Triple halo_{};
};

} // namespace tessera
