#pragma once

#include "stencils/stencil_simulation.h"

#include <filesystem>

namespace tessera {

// Both write atomically.

/// NumPy's format. The shape is the elements of an array field, if it is one, and then depth,
/// height and width, as far as the field has them.
void saveNpy(const std::filesystem::path& path, const stencil::StencilSimulation& simulation,
             const stencil::Field& field);

/// VTK ImageData, with a point for each cell. The fields must have the same shape.
void saveVti(const std::filesystem::path& path, const stencil::StencilSimulation& simulation,
             std::span<const stencil::Field> fields);

} // namespace tessera
