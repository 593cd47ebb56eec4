#pragma once

#include "base/region.h"

namespace tessera {

/// What one reading of every cell tells.
struct Census {
    Index population = 0;
    std::uint64_t checksum = 0;
    /// The smallest region that holds every live cell.
    Region bounds;

    bool operator==(const Census&) const = default;
};

} // namespace tessera
