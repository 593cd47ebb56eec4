#pragma once

#include "kinds/automata/cells/bitmap.h"

#include <functional>

namespace tessera {

/// Takes a file's cells as they are read, so that they are never all in memory. Where they belong
/// is known only at the end, so a file is scanned once to learn that, and again for its cells.
struct CellScan {
    /// Given pieces of a few megabytes, which may overlap: only live cells count. Empty to look.
    std::function<void(const Bitmap&)> take;

    /// Of the live cells, where the pieces have them, and what moves those to their place.
    Region bounds;
    Point offset;
    State highestState = 0;
    /// False if the cells must be cropped or translated, which only reading them whole does.
    bool faithful = true;
};

} // namespace tessera
