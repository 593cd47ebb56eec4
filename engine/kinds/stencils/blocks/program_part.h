#pragma once

// A part of a grid is stepped as if it were alone. That spoils a strip along each of its cuts, so
// the part takes in a halo of that width from its neighbours. Blocks and CPU tiles both do this.

#include "kinds/stencils/compiler/program.h"
#include "kinds/stencils/kernels/call.h"

namespace tessera::stencil {

/// Along each axis, how far away a cell can be that affects another in so many runs of the stages.
Triple reachOf(const Program& program, std::span<const Stage> stages, Index runs = 1);
/// Like `reachOf`, for the widest of the start values and reductions.
Triple reachOutsideSteps(const Program& program);

/// A staggered field on a torus has another period than the rest, which no halo can follow.
bool canCut(const Program& program, int axis);

/// The program for a part of this size, halo included.
Program partOf(const Program& whole, const Triple& size, const std::array<bool, kAxes>& cut);

/// Where a part lies on the grid that it was cut from.
struct Placement {
    /// Of its cell 0, 0, 0. On a torus, its halo may hang over the edge.
    Triple origin{};
    /// The cells that it answers for, in its own coordinates.
    Box own;
    /// Of the grid.
    Triple wholeSize{};

    static Placement whole(const Program& program) {
        return {{}, program.grid.box(), program.grid.size};
    }

    /// The cells of a shape that it answers for. The first part along an axis has a field that
    /// lacks the axis, and the last has the extra cell of a staggered one.
    Box ownCells(const Program& part, const Shape& shape) const;
    /// For a visit to a shape. Its origin is added to the call's, so that parts can have parts.
    void tell(Call& call, const Program& part, const Shape& shape) const;
};

} // namespace tessera::stencil
