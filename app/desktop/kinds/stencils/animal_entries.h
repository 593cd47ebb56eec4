#pragma once

// Lenia's animals in the library.

#include "desktop/panels/library_scan.h"
#include "kinds/stencils/field_clip.h"

namespace tessera {

std::vector<LibraryEntry> entriesOfAnimals(const Source& source);

/// Scaled to the model's parameter `radius`, if it has one. Throws InputError.
FieldClip clipOfAnimal(const ModelOptions& entry, const Model& model);

} // namespace tessera
