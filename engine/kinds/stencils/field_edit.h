#pragma once

#include "kinds/stencils/field_simulation.h"

#include <filesystem>

namespace tessera {

/// The shape is on the view's picture.
Edit paintEdit(const FieldSchema& schema, const FieldView& view, const Shape& shape, double value);
/// Gives every field its start value again.
Edit restartEdit();
/// Replaces some layers of one shape by a file: see start_files.h. Throws InputError.
Edit fileEdit(const FieldSchema& schema, const std::vector<Index>& layers,
              const std::filesystem::path& path);

} // namespace tessera
