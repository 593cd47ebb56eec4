#pragma once

// Questions that can be put to any kind of simulation.

#include "base/errors.h"
#include "kinds/automata/cells/grid_simulation.h"
#include "model/model.h"

namespace tessera {

/// The bands of rows that are stepped apart, if the picture shows them all.
std::vector<GridPart> partsOf(const Simulation& simulation, const FieldView& view);

/// For a request that may have been made before another kind of model was opened. Throws
/// InputError if it was.
auto& requireKind(auto* kind, const char* refusal) {
    if (kind == nullptr) {
        throw InputError(refusal);
    }
    return *kind;
}

auto& gridOf(auto& simulation) {
    return requireKind(simulation.grid(), "this model has no pattern");
}

auto& fieldsOf(auto& simulation) {
    return requireKind(simulation.fields(), "this model has no fields");
}

auto& membranesOf(auto& simulation) {
    return requireKind(simulation.membranes(), "this model has no membranes");
}

auto& arraysOf(auto& simulation) {
    return requireKind(simulation.arrays(), "this model is no array program");
}

/// Whether they differ at most in their settings.
bool runAlike(const Model& one, const Model& other);

} // namespace tessera
