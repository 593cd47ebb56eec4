#pragma once

#include "kinds/automata/objects/phase.h"
#include "model/identity.h"

namespace tessera {

// The names that apgsearch and Catagolue give to objects of two states.

/// Finds the shape's part of an apgcode: the shortest and first of all phases and orientations.
class ShapeCode {
public:
    void add(const Phase& phase);
    /// "xq4_153", or "ov_q4" if every phase was too large.
    std::string apgcode(const Identity& identity) const;

private:
    std::string best_;
};

/// The code of linear growth, such as "yl144_1_16_afb5…". The populations are those of at least
/// three periods, in each of which they rise by as much.
std::string growthCode(std::span<const Index> populations, Index period);

} // namespace tessera
