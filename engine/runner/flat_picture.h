#pragma once

// What a view shows of any kind of simulation. Automata do not heed the view.

#include "core/errors.h"
#include "core/grid_simulation.h"
#include "core/model.h"

namespace tessera {

FieldView firstViewOf(const Model& model);

/// Where the picture's cells may lie.
Region boundsOf(const Model& model, const FieldView& view);

/// The bands of rows that are stepped apart, if the picture shows them all.
std::vector<GridPart> partsOf(const Simulation& simulation, const FieldView& view);

/// One for each axis of the model's grid. Of a membrane system, its objects and its rules.
/// Of an array program, its input n, if that was set.
std::vector<Index> sidesOf(const Model& model);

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

/// What Work::updates counts, in the plural.
std::string_view workUnitOf(const Model& model, std::string_view ofCells);

/// Whether they differ at most in their settings.
bool runAlike(const Model& one, const Model& other);

} // namespace tessera
