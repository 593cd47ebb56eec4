#pragma once

#include "fields/field_files.h"
#include "kinds/stencils/field_simulation.h"

#include <map>

namespace tessera {

/// The shape is on the view's picture.
Edit paintEdit(const FieldSchema& schema, const FieldView& view, const Shape& shape, double value);
/// Gives every field its start value again.
Edit restartEdit();
/// Replaces some layers of one shape by a file: see `fittedTo`. Throws InputError.
Edit fileEdit(const FieldSchema& schema, const std::vector<Index>& layers,
              const std::filesystem::path& path);

/// Whole layers, each in its own type.
using GivenLayers = std::map<Index, Cells>;
/// A .npy array must have the layers' shape, and an image is stretched to fit. Throws InputError.
GivenLayers fittedTo(const FieldSchema& schema, const std::vector<Index>& layers, FieldArray array,
                     const std::string& name);
/// Does nothing unless the layer is given.
void writeGiven(const GivenLayers& given, Index layer, FieldSimulation& fields);
Index bytesIn(const GivenLayers& given);

} // namespace tessera
