#pragma once

#include "kinds/membranes/membrane_model.h"
#include "model/scenario.h"

#include <filesystem>

namespace tessera {

/// The names of the shipped examples, with `factor`.
std::vector<std::string> shippedSystems();
/// By one of those names, even if a file has it too.
std::shared_ptr<const MembraneModel> shippedSystem(const std::string& name);

/// Nothing unless the source is a P-Lingua program, a DIMACS formula, a shipped system or a
/// snapshot of one of those. Throws InputError, also if it is none of them and has their options.
std::optional<Scenario> loadMembraneScenario(const ModelOptions& options,
                                             const Progress& progress = {});
/// From its start.
Scenario scenarioOf(std::shared_ptr<const MembraneModel> model);

/// See saveChunkSnapshot.
/// One run may pass the same `keptCarpet` each time, which then packs only what is new.
bool saveMembraneSnapshot(const std::filesystem::path& path, const MembraneModel& model,
                          const Simulation& simulation, const Progress& progress = {},
                          std::vector<std::string>* keptCarpet = nullptr);

} // namespace tessera
