#pragma once

#include "fields/cell_array.h"
#include "model/source.h"

#include <filesystem>
#include <map>
#include <vector>

namespace tessera {

struct ImportedModel {
    /// In the stencil language.
    std::string text;
    /// Saved cells by field name, in the field's own type. They replace its start value.
    std::map<std::string, Cells> fields;
    std::vector<std::string> warnings;
};

/// Translates one of Ready's .vti patterns: see docs/ready.md. Rows are turned over, so that north
/// is at the top as it is in Ready. Throws InputError, naming the file and what is refused.
ImportedModel readReady(const Source& source);

} // namespace tessera
