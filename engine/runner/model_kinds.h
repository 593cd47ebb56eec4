#pragma once

// Questions that can be put to any kind of simulation.

#include "core/errors.h"
#include "core/grid_simulation.h"
#include "core/model.h"

namespace tessera {

/// The bands of rows that are stepped apart, if the picture shows them all.
std::vector<GridPart> partsOf(const Simulation& simulation, const FieldView& view);

/// For a request that may have been made before another kind of model was opened. Both throw
/// InputError if it was.
auto& gridOf(auto& simulation) {
    if (simulation.grid() == nullptr) {
        throw InputError("this model has no pattern");
    }
    return *simulation.grid();
}

auto& fieldsOf(auto& simulation) {
    if (simulation.fields() == nullptr) {
        throw InputError("this model has no fields");
    }
    return *simulation.fields();
}

auto& membranesOf(auto& simulation) {
    if (simulation.membranes() == nullptr) {
        throw InputError("this model has no membranes");
    }
    return *simulation.membranes();
}

auto& arraysOf(auto& simulation) {
    if (simulation.arrays() == nullptr) {
        throw InputError("this model is no array program");
    }
    return *simulation.arrays();
}

/// Whether they differ at most in their settings.
bool runAlike(const Model& one, const Model& other);

} // namespace tessera
