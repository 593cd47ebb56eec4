#pragma once

// An expression in a neighbouring cell. It is what would be read there if the expression had been
// stored in a field, so past an edge it wraps round, is mirrored or is zero, coordinates and all.

#include "kinds/stencils/compiler/program.h"

namespace tessera::stencil {

/// The cells that an expression has. It has the axes of the fields that it reads and of the
/// coordinates that it names, or all of the grid's if it reads nothing. Fields of unequal sizes
/// give it the `larger` size or else the smaller.
Shape shapeOf(const Program& program, std::span<const NodeId> roots, bool larger);

/// The value at `offset` of an expression that has this shape.
NodeId shifted(Program& program, NodeId id, const Shape& shape, const Triple& offset);

} // namespace tessera::stencil
