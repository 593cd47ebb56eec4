#pragma once

#include "base/errors.h"
#include "fields/cell_array.h"

#include <filesystem>
#include <span>
#include <vector>

namespace tessera {

struct FieldArray {
    /// The array's sides in NumPy's order, slowest first.
    std::vector<Index> shape;
    Storage storage;
    /// In C order, and little-endian.
    Cells cells;
    bool isImage = false;
};

/// Goes by the content. A NumPy array gets the narrowest storage that holds all values of its type.
/// A PNG image gives lightness as F32, from 0 for black or clear to 1 for white, with the top row
/// first. Throws InputError, naming the file and the cause.
FieldArray readFieldFile(const std::filesystem::path& path);

/// What comes before the cells of a .npy file, for a type as NumPy spells it.
std::string npyHeader(std::string_view type, std::span<const Index> shape);

} // namespace tessera
