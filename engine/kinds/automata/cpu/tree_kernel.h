#pragma once

#include "kinds/automata/cpu/host_kernel.h"
#include "kinds/automata/rules/tree_rule.h"

#include <memory>

namespace tessera {

/// For rules too large for a circuit: it walks the tree, but only for cells whose block changed.
std::unique_ptr<HostKernel> makeHostTreeKernel(const TreeRule& rule);

} // namespace tessera
