#pragma once

#include "kinds/automata/editing/edit.h"
#include "kinds/stencils/field_model.h"
#include "model/scenario.h"

#include <filesystem>

namespace tessera {

/// Nothing unless the source is a stencil model, a Ready pattern or a snapshot of fields. Throws
/// InputError, also if it is none of those and has options that only they take.
std::optional<Scenario> loadFieldScenario(const ModelOptions& options,
                                          const Progress& progress = {});

/// From the start values, on a grid of these sides.
Scenario resizedScenario(const FieldModel& model, const std::vector<Index>& sides);

/// Replaces some layers of one shape by a .npy array of that shape, or by an image, which is
/// stretched to fit. Throws InputError.
FieldEdit fileEdit(const FieldSchema& schema, const std::vector<Index>& layers,
                   const std::filesystem::path& path);

} // namespace tessera
