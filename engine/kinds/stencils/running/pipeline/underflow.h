#pragma once

#include "kinds/stencils/running/pipeline/pass_program.h"

namespace tessera::stencil {

/// A GPU cannot flush denormal doubles by itself, and doing so by hand costs more than the
/// arithmetic.
///
/// But a double of at least 2^e is a multiple of 2^(e - 52), and so are sums of such. So while all
/// that a block reads is zero or that large, much of it cannot underflow. A pass watches for
/// smaller values, and makes a tile again, with care, if it meets one.
struct UnderflowGuard {
    explicit UnderflowGuard(const PassProgram& program);

    /// The e above.
    int leastExponent = 0;
    /// The operations that then need no care.
    std::set<NodeId> safe;
    /// The nodes that must be watched, besides the components.
    std::set<NodeId> watched;
};

} // namespace tessera::stencil
