#pragma once

#include <complex>

namespace tessera::stencil {

/// The weights of Cox and Matthews' fourth-order scheme, for one mode.
template <class Real> struct ExponentialWeights {
    /// Of the field, over a step and over half of one.
    std::complex<Real> whole;
    std::complex<Real> half;
    /// Of a rate, over half a step.
    std::complex<Real> stage;
    /// Of the first rate, of each middle one and of the last, over a step.
    std::complex<Real> first;
    std::complex<Real> middle;
    std::complex<Real> last;
};

ExponentialWeights<double> exponentialWeightsOf(std::complex<double> linear, double step);

} // namespace tessera::stencil
