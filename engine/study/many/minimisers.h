#pragma once

#include "model/studying/tunable.h"

namespace tessera {

using ParameterPoint = std::vector<double>;

// These start from the knobs' values, keep within their ranges, and return when they can get no
// further. The caller keeps the best that it has seen, and may throw to stop them.

/// The objective is infinite where it has no value.
void minimiseBySimplex(const std::vector<Tunable::Knob>& knobs,
                       const std::function<double(const ParameterPoint&)>& objective);

/// Gives so many residuals for each of some points, or none where they have no value.
using ResidualsAt =
    std::function<std::vector<std::vector<double>>(const std::vector<ParameterPoint>&)>;
/// Throws InputError if there are too few residuals, or too many.
void minimiseSquares(const std::vector<Tunable::Knob>& knobs, Index residuals,
                     const ResidualsAt& residualsAt);

} // namespace tessera
