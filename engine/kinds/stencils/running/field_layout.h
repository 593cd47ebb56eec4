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
    /// Whether some block writes it while its old values are still needed.
    bool needsSpare = false;

    Index bytes() const { return cells * elementBytes; }
};

/// One for each component, with margins as wide as the model reads.
std::vector<FieldLayout> layoutsOf(const Program& program);

/// Whether a stage must write a component to its spare.
bool needsSpare(const Program& program, const Stage& stage, Index component);

/// Copies that need move no data, such as `old = u` and `older = old` beside a new `u`. Each chain
/// starts with a component that is computed. Each of the rest takes over the memory of the one
/// before.
std::vector<std::vector<Index>> copyChainsOf(const Program& program, const Stage& stage);
Stage withoutCopies(const Program& program, Stage stage);

} // namespace tessera::stencil
