#pragma once

// A graph as C++. Only numbers and the names of operations are printed: nothing from the user's
// text.

#include "kinds/stencils/compiler/program.h"

#include <functional>

namespace tessera::stencil {

const char* typeNameOf(Type type);
const char* typeNameOf(Storage storage);

/// Gives the text for a node, from the usual one. That is empty for a read, a loop and the leaves
/// of its body.
using Respeller = std::function<std::string(NodeId id, const std::string& usual)>;

/// A line for each node that the roots need, which defines `v` and the node's number. It expects
/// `call`, `x`, `y`, `z` and `step`. Whole numbers get types as narrow as their bounds and the
/// device allow: `inVectors` is for a CPU's vector unit.
std::string printFormulas(const Program& program, std::span<const NodeId> roots, bool inVectors,
                          const Respeller& respell);

/// The members by which a GPU's kernel knows how many entries to copy for its lookups.
std::string printTableSizes(const Program& program);

/// Puts generated code after one of the headers in kernels/.
KernelSource kernelSourceOf(const std::string& name, std::string_view header, std::string_view code,
                            std::vector<std::string> options);

} // namespace tessera::stencil
