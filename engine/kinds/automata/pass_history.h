#pragma once

#include "base/region.h"

namespace tessera {

/// Tells when patches may be skipped for having settled.
///
/// A pass makes `depth` generations, and overwrites the state of two passes ago. If that changed
/// nothing near a patch, the next pass would write what its target already holds. So a pattern is
/// skipped if its period divides twice the depth: a blinker, of period 2, at any depth. This needs
/// two earlier passes of the same depth, with no edit since.
class PassHistory {
public:
    /// Whether the last pass's changes tell which patches this one must step.
    bool changesTell(Index generation, Index depth) const {
        return continues(generation, depth) && passes_ >= 2;
    }
    bool continues(Index generation, Index depth) const {
        return passes_ > 0 && generation == generation_ && depth == depth_;
    }
    void record(Index generation, Index depth) {
        passes_ = continues(generation, depth) ? passes_ + 1 : 1;
        generation_ = generation + depth;
        depth_ = depth;
    }
    void forget() { passes_ = 0; }

private:
    Index passes_ = 0;
    Index generation_ = 0;
    Index depth_ = 0;
};

} // namespace tessera
