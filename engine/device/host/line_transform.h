#pragma once

#include "base/region.h"

#include <functional>

namespace tessera {

/// A discrete Fourier transform of one line. None is divided by its length.
struct LineShape {
    /// A real line has `length / 2 + 1` complex modes.
    enum class Kind { FromReal, ToReal, Forward, Backward };

    Kind kind;
    Index length;
    bool isDouble;
};

inline constexpr Index kLineAlignment = 64;

/// Both lines must be aligned, and the first may be overwritten. Any thread may call it.
using LineTransform = std::function<void(void* from, void* to)>;

/// Its way is guessed and not timed, so every run rounds alike. Throws UnavailableError if FFTW is
/// missing.
LineTransform fftwTransformOf(const LineShape& shape);
/// By the definition, in a time that goes as the square of the length.
LineTransform plainTransformOf(const LineShape& shape);

} // namespace tessera
