#pragma once

// The declarations that turn an equation into blocks. They throw InputError.

#include "kinds/stencils/compiler/expressions.h"

namespace tessera::stencil {

void takeSpacing(const Declaration& spacing, Program& program, Expressions& expressions);
void takeBoundary(const Declaration& boundary, Program& program, Expressions& expressions);

/// For `etd`.
void takeLinearPart(const Declaration& linear, Program& program, Expressions& expressions);

/// Returns its stages, sets the program's `evolution`, and adds scratch layers. So every field must
/// have been declared. `firstStage` is the number of stages before it in a step.
std::vector<Stage> lowerEvolve(const Declaration& evolve, Index firstStage, Program& program,
                               Expressions& expressions);

} // namespace tessera::stencil
