#pragma once

#include "fields/cell_array.h"

#include <map>
#include <optional>
#include <vector>

namespace tessera {

/// Another program's file, translated.
struct ImportedModel {
    /// In the stencil language.
    std::string text;
    /// Saved cells by field name, in the field's own type. They replace its start value.
    std::map<std::string, Cells> fields;
    std::vector<std::string> warnings;
    /// If set, the cells fill only a box of this size, in the middle of a grid of any size.
    std::optional<Triple> patch;
};

/// The `model` and `about` lines for any two texts.
std::string modelHeading(std::string title, std::string about);

} // namespace tessera
