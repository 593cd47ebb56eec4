#pragma once

#include "kinds/stencils/compiler/program.h"

namespace tessera::stencil {

/// What is taken for granted about whole fields.
enum class Trust {
    /// They hold only what the model's own start, paint and steps can give them.
    Model,
    /// They may hold anything that their types can.
    Types
};

/// The program that kernels are made from. Its results have the same bits.
Program optimised(Program program, Trust trust = Trust::Model);

/// Remakes the nodes of the steps, in order. `change` is given each, and the same node over its new
/// operands.
void rewriteSteps(Program& program, const std::function<NodeId(NodeId old, NodeId made)>& change);

} // namespace tessera::stencil
