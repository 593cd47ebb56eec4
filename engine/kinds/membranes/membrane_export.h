#pragma once

#include "kinds/membranes/membrane_simulation.h"

#include <filesystem>

namespace tessera {

/// Throws InputError unless the name ends in .csv or .png.
void requireCarpetFormat(const std::filesystem::path& path);
/// Atomically. The steps run across, and the rules down.
void exportCarpet(const std::filesystem::path& path, const MembraneSimulation& simulation);

} // namespace tessera
