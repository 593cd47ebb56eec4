#pragma once

// Functions of doubles, built from a graph's own operations, since libraries differ in the last
// bit.

#include "stencils/graph.h"

namespace tessera::stencil {

NodeId expOf(Graph& graph, NodeId argument);
NodeId logOf(Graph& graph, NodeId argument);
NodeId tanhOf(Graph& graph, NodeId argument);
/// These lose accuracy past about a million.
NodeId sinOf(Graph& graph, NodeId argument);
NodeId cosOf(Graph& graph, NodeId argument);

} // namespace tessera::stencil
