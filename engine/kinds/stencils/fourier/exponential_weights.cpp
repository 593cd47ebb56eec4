#include "kinds/stencils/fourier/exponential_weights.h"

#include <numbers>

namespace tessera::stencil {

ExponentialWeights<double> exponentialWeightsOf(std::complex<double> linear, double step) {
    // The formulas cancel near zero. There they are averaged round a circle, as Kassam and
    // Trefethen do.
    constexpr int kPointsOnCircle = 20;
    const std::complex<double> centre = linear * step;
    const int points = std::abs(centre) < 0.5 ? kPointsOnCircle : 1;
    const double share = step / points;
    ExponentialWeights<double> weights{std::exp(centre), std::exp(centre / 2.0)};
    for (int point = 0; point < points; ++point) {
        const auto z = centre + std::polar(points > 1 ? 1.0 : 0.0,
                                           2 * std::numbers::pi * (point + 0.5) / points);
        const auto root = std::exp(z / 2.0);
        const auto growth = root * root;
        const auto scale = share / (z * z * z);
        weights.stage += share * (root - 1.0) / z;
        weights.first += scale * (-4.0 - z + growth * (4.0 - 3.0 * z + z * z));
        weights.middle += 2.0 * scale * (2.0 + z + growth * (z - 2.0));
        weights.last += scale * (-4.0 - 3.0 * z - z * z + growth * (4.0 - z));
    }
    return weights;
}

} // namespace tessera::stencil
