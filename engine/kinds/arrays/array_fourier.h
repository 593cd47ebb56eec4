#pragma once

#include "fields/fourier.h"
#include "kinds/arrays/frame.h"

#include <optional>

namespace tessera::array {

/// Complex Fourier transforms of arrays in the host's memory. It keeps the plans of the last size.
class ArrayFourier {
public:
    /// The real part and the imaginary.
    using Parts = std::array<Array, 2>;

    explicit ArrayFourier(Execution resolved) : execution_(std::move(resolved)) {}

    /// A part of `from` that has no cells is zero. The inverse is divided by the number of cells.
    /// Throws MemoryError or UnavailableError.
    void transform(Parts from, Parts to, bool isInverse);

private:
    const Fourier<double>& planFor(const Triple& size);

    Execution execution_;
    Triple size_{};
    std::optional<Fourier<double>> fourier_;
    std::array<Fourier<double>::Spectrum, 2> spectra_;
};

} // namespace tessera::array
