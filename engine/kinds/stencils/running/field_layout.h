#pragma once

#include "kinds/stencils/compiler/program.h"

namespace tessera::stencil {

/// Where a component's cells lie in memory. A margin holds whatever the edges say lies beyond, so
/// that kernels have no edge cases.
struct FieldLayout {
    Triple size{};
    Triple margin{};
    /// In cells. Zero along an axis that the field lacks.
    Triple stride{};
    /// Of cell 0, 0, 0.
    Index origin = 0;
    Index cells = 0;
    Index elementBytes = 0;
    /// Whether some block reads a neighbour's value while it writes the cell's.
    bool needsSpare = false;

    Index bytes() const { return cells * elementBytes; }
};

/// One for each component, with margins as wide as the model reads.
std::vector<FieldLayout> layoutsOf(const Program& program);

bool readsNeighbours(const Program& program, const Stage& stage, Index component);

} // namespace tessera::stencil
