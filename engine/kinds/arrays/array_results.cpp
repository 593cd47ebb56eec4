#include "kinds/arrays/array_simulation.h"

#include <algorithm>

namespace tessera {
namespace {

// The part of ArraySimulation that tells of its arrays as a whole.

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

} // namespace

Summary ArraySimulation::summary() const {
    Summary summary{values()};
    for (Index layer = 0; layer < std::ssize(shown_); ++layer) {
        std::ranges::reverse(summary.shapes.emplace_back(shapeOf(layer)));
    }
    return summary;
}

std::vector<LendsArrays::Result> ArraySimulation::resultArrays(Index mostCells) const {
    std::vector<Result> results;
    for (Index layer = 0; layer < std::ssize(shown_) && shown_[layer].isOutput; ++layer) {
        Result& result = results.emplace_back(Result{shown_[layer].name, shapeOf(layer)});
        const Index count = array::cellsIn(result.shape);
        for (const array::Cell cell : read(layer, 0, count <= mostCells ? count : 0)) {
            result.cells.push_back(valueOfCell(cell, typeOf(layer)));
        }
    }
    return results;
}

std::vector<std::vector<double>> ArraySimulation::roundedResults() const {
    std::vector<std::vector<double>> variables;
    if (!backendsRoundDifferently_) {
        return variables;
    }
    for (const auto& [name, value] : values()) {
        variables.push_back({numberIn(value).value_or(value == Value(true) ? 1 : 0)});
    }
    for (Index layer = 0; layer < std::ssize(shown_); ++layer) {
        variables.push_back(sampleOfArray(*this, layer));
    }
    return variables;
}

} // namespace tessera
