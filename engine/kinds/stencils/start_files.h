#pragma once

// Files that give fields their values. Everything here throws InputError, naming the file.

#include "fields/field_files.h"
#include "kinds/stencils/field_simulation.h"

#include <map>

namespace tessera {

struct StartFile {
    std::string path;
    FieldArray array;
    /// The cell for the array's first, x first. Unset, an image is stretched and a small array is
    /// centred.
    std::optional<std::vector<Index>> corner;
};

/// Reads "u.npy", "u.png" or "all.vti" for some layers of one field. "@10,20" after the name is a
/// corner.
StartFile readStart(const FieldSchema& schema, const std::vector<Index>& layers,
                    const std::string& text);

/// Some of a layer's cells, in its own type.
struct GivenCells {
    Box box;
    Cells cells;
};
using GivenLayers = std::map<Index, GivenCells>;

GivenLayers fittedTo(const FieldSchema& schema, const std::vector<Index>& layers, StartFile file);
/// Does nothing unless the layer is given.
void writeGiven(const GivenLayers& given, Index layer, FieldSimulation& fields);
Index bytesIn(const GivenLayers& given);

} // namespace tessera
