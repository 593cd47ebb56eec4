#pragma once

// A graph as C++. Only numbers and the names of operations are printed: nothing from the user's
// text.

#include "kinds/stencils/compiler/program.h"

#include <functional>

namespace tessera::stencil {

const char* typeNameOf(Type type);
const char* typeNameOf(Storage storage);

/// A line for each node that the roots need, which defines `v` and the node's number. It expects
/// `call`, `x`, `y`, `z` and `step`. `inVectors` picks types that suit a CPU's vector unit.
std::string printFormulas(const Program& program, std::span<const NodeId> roots, bool inVectors,
                          const std::function<std::string(const Node&)>& printRead);

/// Puts generated code after one of the headers in kernels/.
KernelSource kernelSourceOf(const std::string& name, std::string_view header, std::string_view code,
                            std::vector<std::string> options);

} // namespace tessera::stencil
