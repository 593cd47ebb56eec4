#pragma once

#include "base/embedded_file.h"
#include "kinds/arrays/array_model.h"
#include "model/scenario.h"

#include <filesystem>

namespace tessera {

EmbeddedFiles shippedPrograms();
/// By its name without .mo, even if a file has that too.
array::Recipe shippedProgram(const std::string& name);

/// Nothing unless the source is a Modelica file, a shipped program or a snapshot of one. Throws
/// InputError, also if it is none of them and has their options.
std::optional<Scenario> loadArrayScenario(const ModelOptions& options,
                                          const Progress& progress = {});
/// From its start.
Scenario scenarioOf(std::shared_ptr<const ArrayModel> model);
/// With its input n set. Throws InputError unless all sides are the same.
Scenario scenarioOfSize(array::Recipe recipe, const std::vector<Index>& sides);
/// A .npy file or a PNG image, for an input. Throws InputError.
std::shared_ptr<const array::Table> readTable(const std::filesystem::path& path);

/// As .npy. Throws InputError if the array is not there at this step.
void exportArray(const std::filesystem::path& path, const ArraySimulation& simulation, Index layer);

} // namespace tessera
