#pragma once

#include "model/simulation.h"

namespace tessera {

/// A sample of an array program's numbers, for comparing runs in which BLAS rounds its own way.
class ArrayResults {
public:
    /// Its scalar outputs, and up to 256 stretches of each array.
    explicit ArrayResults(const ArraySimulation& simulation);

    /// Whether each number is within a millionth of the largest in its variable, or of 1.
    bool isCloseTo(const ArrayResults& other) const;

private:
    std::vector<std::vector<double>> variables_;
};

} // namespace tessera
