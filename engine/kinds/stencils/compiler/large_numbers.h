#pragma once

// Whole numbers of any size, for constants and reports.

#include "kinds/stencils/compiler/graph.h"

#include <gmpxx.h>

#include <optional>

namespace tessera::stencil {

using Large = mpz_class;

/// Past this many bits a number is not worked with exactly, which bounds the time that it takes.
inline constexpr std::size_t kMostBits = 1 << 16;

/// For arithmetic and comparisons. A division rounds down, and by zero gives zero. Returns nothing
/// for other operations, or for a result of over kMostBits.
std::optional<Large> exactly(Op op, const Large& a, const Large& b);
double nearestDouble(const Large& number);

} // namespace tessera::stencil
