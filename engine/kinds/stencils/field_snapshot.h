#pragma once

// A .tessera file of a model with fields. See docs/snapshots.md.

#include "kinds/stencils/field_model.h"
#include "kinds/stencils/field_simulation.h"

#include <filesystem>

namespace tessera {

struct FieldSnapshot {
    std::shared_ptr<const FieldModel> model;
    Index generation = 0;
    /// One for each piece, still compressed.
    std::vector<std::string> pieces;

    Index bytes() const;
    void restore(FieldSimulation& simulation) const;
};

/// Nothing if the path is no snapshot, or one of another family. Throws InputError if it is
/// damaged, and Error if `progress` cancels.
std::optional<FieldSnapshot> readFieldSnapshot(const std::filesystem::path& path,
                                               const Progress& progress = {});

/// Atomically. Returns false, leaving any old file as it was, if `progress` cancels.
bool saveFieldSnapshot(const std::filesystem::path& path, const FieldModel& model,
                       const FieldSimulation& simulation, const Progress& progress = {});

} // namespace tessera
