#pragma once

#include "kinds/stencils/field_simulation.h"

#include <filesystem>
#include <span>

namespace tessera {

// Both write atomically. The layers must have one shape.

/// NumPy's format. The shape is the layers, if there are several, and then depth, height and width,
/// as far as they have them. They must have one type.
void saveNpy(const std::filesystem::path& path, const FieldSimulation& simulation,
             std::span<const Index> layers);

/// VTK ImageData, with a point for each cell.
void saveVti(const std::filesystem::path& path, const FieldSimulation& simulation,
             std::span<const Index> layers);

/// Unless some layers are named, a .npy file gets the shown one's field, and a .vti file all that
/// have its shape.
void exportFields(const std::filesystem::path& path, const FieldSimulation& simulation, Index shown,
                  std::vector<Index> named = {});

} // namespace tessera
