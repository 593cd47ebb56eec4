#pragma once

#include "kinds/stencils/blocks/program_part.h"

namespace tessera {

/// How a grid of fields is to be cut.
struct FieldCutting {
    /// How many blocks there are along each axis, one for each rank. All zero for slabs.
    Triple blocks{};
    /// For slabs: each rank's share. One whose share is too thin gets no block. By default they are
    /// equal, and every rank must get one.
    std::vector<double> shares;
};

/// A grid of fields cut into blocks, which the ranks hold with x counting fastest.
class FieldCut {
public:
    /// Throws InputError if an axis cannot be cut, or a block would be thinner than its halo.
    FieldCut(const stencil::Program& program, const FieldCutting& cutting, int ranks);

    /// The ranks that have a block, in rising order.
    const std::vector<int>& holders() const { return holders_; }
    Triple counts() const;
    /// The steps between exchanges, and the depth of the halo along each axis that is cut.
    Index roundSteps() const { return roundSteps_; }
    const Triple& halo() const { return halo_; }

    /// Of a holder's block and its halo.
    stencil::Placement placementOf(int rank) const;
    Triple sizeOf(int rank) const;
    /// `side` is -1 or 1. Nothing if there is no cut there.
    std::optional<int> neighbourOf(int rank, int axis, int side) const;

private:
    void cutByShares(int axis, const std::vector<double>& shares, Index thinnest);
    void chooseRound(const stencil::Program& program);
    Triple placeOf(int rank) const;

    Triple size_;
    std::array<stencil::Edge, kAxes> edges_;
    /// Where the blocks start, and where the last ends.
    std::array<std::vector<Index>, kAxes> starts_;
    std::vector<int> holders_;
    Index roundSteps_ = 1;
    Triple halo_{};
};

} // namespace tessera
