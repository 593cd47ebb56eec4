#pragma once

// Arrays of cells in host memory.

#include "fields/cell_array.h"

namespace tessera {

/// Both have one size and type.
void copyCells(const CellArray& from, const CellArray& to);
Cells packCells(const CellArray& from);

/// What storing a number leaves in a cell: the nearest that its type has. Throws InputError if that
/// is out of the type's range, or the number is not finite.
void storeValue(const CellArray& cells, const Triple& cell, double value);

/// In another type, as `storeValue` gives it.
Cells convertedCells(const CellArray& from, Storage storage);

} // namespace tessera
