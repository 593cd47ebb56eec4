#pragma once

#include "kinds/stencils/compiler/graph.h"

namespace tessera::stencil {

/// The same roots, with each long sum of like terms as a LoopSum. No bit of a result changes.
std::vector<NodeId> withSumsAsLoops(Graph& graph, std::vector<NodeId> roots);

/// The Op::Sum nodes that the roots need.
std::vector<NodeId> loopSumsIn(const Graph& graph, std::span<const NodeId> roots);

} // namespace tessera::stencil
