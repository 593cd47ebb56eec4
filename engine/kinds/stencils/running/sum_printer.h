#pragma once

#include "kinds/stencils/running/field_layout.h"

namespace tessera::stencil {

/// The tables of every LoopSum, as C++.
std::string printSumTables(const Program& program, bool onHost);

/// The members `kBatch`, `Sums` and `sumsAt`, which make the roots' loops for so many cells at
/// once: along a row on the host, and down a column on a GPU. A node's sums are in `s` and its
/// number.
std::string printSums(const Program& program, const std::vector<FieldLayout>& layouts,
                      std::span<const NodeId> roots, Index batch, bool onHost);

} // namespace tessera::stencil
