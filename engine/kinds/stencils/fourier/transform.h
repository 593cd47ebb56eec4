#pragma once

// What the Fourier operations of a model have become.

#include "base/region.h"
#include "language/source_text.h"

#include <optional>
#include <vector>

namespace tessera::stencil {

/// A value in every cell, which a layer holds.
struct Operand {
    Index layer = 0;
    /// The number of the program's fill that puts it there, unless it is there already.
    std::optional<Index> fill;
    /// Operands with the same key have the same values.
    Index key = 0;
};

/// What a spectrum is multiplied by.
struct Factor {
    /// Whether it is the transform of `real`. Otherwise each cell has the value for a mode.
    bool isKernel = false;
    Operand real;
    std::optional<Operand> imaginary;
    Place place = 0;
    /// The layer that it is worked out in, and whose type it has.
    Index target = 0;
};

/// Gives a scratch layer the inverse transform of an operand's spectrum times a factor. All the
/// operands are filled into that same layer, one after another.
struct Transform {
    Operand operand;
    Index factor = 0;
    Index target = 0;
};

/// A component under the `etd` scheme.
struct Exponential {
    Index component = 0;
    /// Holds the rate after each stage, and is then given the next stage's values.
    Index standIn = 0;
    /// The factor that is its linear part.
    Index linear = 0;
};

} // namespace tessera::stencil
