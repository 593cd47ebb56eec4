#pragma once

#include "kinds/automata/cells/bitmap.h"

namespace tessera {

/// Gives the state to `start` and to every cell joined to it, side by side, by cells that are in
/// the same state as it. Returns the smallest region that holds the changed cells.
Region floodFill(Bitmap& cells, Point start, State state);

} // namespace tessera
