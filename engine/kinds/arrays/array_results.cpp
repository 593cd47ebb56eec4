#include "kinds/arrays/array_results.h"

#include "kinds/arrays/array_simulation.h"

#include <cmath>

namespace tessera {
namespace {

std::vector<double> sampleOfArray(const ArraySimulation& simulation, Index layer) {
    constexpr Index kStretch = 256;
    constexpr Index kStretches = 256;
    const std::vector<Index> shape = simulation.shapeOf(layer);
    const Index count = shape.empty() ? 0 : array::cellsIn(shape);
    const bool isReal = simulation.typeOf(layer) == array::Type::Real;
    // An odd stride drifts through a matrix's columns.
    const Index stride = count <= kStretches * kStretch ? kStretch : (count / kStretches + 1) | 1;
    std::vector<double> sample;
    for (Index first = 0; first < count; first += stride) {
        for (const array::Cell cell :
             simulation.read(layer, first, std::min(kStretch, count - first))) {
            sample.push_back(isReal ? cell.real : static_cast<double>(cell.whole));
        }
    }
    return sample;
}

bool areClose(const std::vector<double>& ones, const std::vector<double>& others) {
    // Rounding is all that there is of a residual, so small numbers get the tolerance of 1.
    double largest = 1;
    for (const double one : ones) {
        largest = std::isfinite(one) ? std::max(largest, std::abs(one)) : largest;
    }
    return std::ranges::equal(ones, others, [&](double one, double other) {
        return one == other || (std::isnan(one) && std::isnan(other)) ||
               std::abs(one - other) <= 1e-6 * largest;
    });
}

} // namespace

ArrayResults::ArrayResults(const ArraySimulation& simulation) {
    for (const auto& [name, value] : simulation.values()) {
        if (const auto* real = std::get_if<double>(&value)) {
            variables_.push_back({*real});
        } else if (const auto* whole = std::get_if<Index>(&value)) {
            variables_.push_back({static_cast<double>(*whole)});
        } else {
            variables_.push_back({std::get<bool>(value) ? 1.0 : 0.0});
        }
    }
    for (Index layer = 0; layer < std::ssize(simulation.shown()); ++layer) {
        variables_.push_back(sampleOfArray(simulation, layer));
    }
}

bool ArrayResults::isCloseTo(const ArrayResults& other) const {
    return std::ranges::equal(variables_, other.variables_, areClose);
}

} // namespace tessera
