#pragma once

// Arrays of cells in host memory.

#include "fields/cell_array.h"

namespace tessera {

/// Both arrays must have the same size and type.
void copyCells(const CellArray& from, const CellArray& to);
Cells packCells(const CellArray& from);

/// Stores the nearest value that the cell's type has. Throws InputError if that is out of the
/// type's range, or the number is not finite.
void storeValue(const CellArray& cells, const Triple& cell, double value);

/// The cells converted to another type, each as `storeValue` would store it.
Cells convertedCells(const CellArray& from, Storage storage);

} // namespace tessera
