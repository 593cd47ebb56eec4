#pragma once

#include "model/scenario.h"
#include <filesystem>

namespace tessera {

/// About what a snapshot of the model takes before it is compressed.
double snapshotBytes(const Simulation& simulation);

/// See savePattern. Models without states are always saved as a .tessera file, whatever its name.
bool saveState(const std::filesystem::path& path, const Model& model, const Simulation& simulation,
               const std::vector<std::string>& comments, const Progress& progress = {});

/// Copies the state to the host at once, and compresses the copy in the background. Nothing if
/// interrupted. The result may be used from any thread.
std::optional<Scenario> takeSnapshot(std::shared_ptr<const Model> model,
                                     const Simulation& simulation, const Interrupt& interrupt = {});

} // namespace tessera
