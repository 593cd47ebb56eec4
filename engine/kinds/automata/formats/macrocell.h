#pragma once

#include "base/region.h"

namespace tessera::macrocell {

/// A two-state leaf is a square of 2^3 cells a side.
inline constexpr int kLeafLevel = 3;
inline constexpr Index kLeafSide = 8;

/// Golly counts y upwards, which leaves the root a cell lower than symmetry suggests.
constexpr Region rootSquare(int level) {
    return Region{0, 1, 0, 1}.grown(Index{1} << (level - 1));
}

/// Where a node's children start: north-west, north-east, south-west and south-east.
constexpr Point childOffset(int level, int child) {
    const Index half = Index{1} << (level - 1);
    return {child % 2 * half, child / 2 * half};
}

} // namespace tessera::macrocell
