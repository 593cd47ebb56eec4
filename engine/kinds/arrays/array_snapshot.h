#pragma once

// An array program in a .tessera file. See docs/snapshots.md.

#include "kinds/arrays/array_model.h"
#include "model/scenario.h"

#include <filesystem>

namespace tessera {

/// Nothing unless the path is such a snapshot. Throws as readChunkSnapshot does.
std::optional<Scenario> readArraySnapshot(const std::filesystem::path& path,
                                          const Progress& progress);

/// `generation` may lie ahead of the simulation's, and opening the file then makes the steps
/// between. See saveChunkSnapshot.
bool saveArraySnapshot(const std::filesystem::path& path, const ArrayModel& model,
                       const Simulation& simulation, Index generation,
                       const Progress& progress = {});

} // namespace tessera
