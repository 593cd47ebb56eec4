#pragma once

#include "kinds/arrays/frame.h"

#include <set>

namespace tessera::array {

/// What a compiled kernel must look out for. The rest has been proved not to happen.
struct Guards {
    bool everything = false;
    /// The checks that may fail, and the loops that may run long enough to need cancelling.
    std::set<Place> checks;
    std::set<Place> polls;
    /// Whether the launch as a whole may run long enough to need cancelling.
    bool pollsAtStart = false;

    bool checksAt(Place place) const { return everything || checks.contains(place); }
    bool pollsAt(Place place) const { return everything || polls.contains(place); }
    bool covers(const Guards& other) const;
};

/// Follows the least and the greatest value of each Integer through one launch. With its sizes and
/// scalars known, most subscripts turn out to be in range, and cost nothing.
Guards guardsFor(const Program& program, const CallFrame& kernel, const Geometry& geometry);

} // namespace tessera::array
