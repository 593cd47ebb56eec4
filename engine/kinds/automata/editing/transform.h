#pragma once

#include "kinds/automata/cells/bitmap.h"

namespace tessera {

enum class Transform { FlipLeftRight, FlipTopBottom, RotateClockwise, RotateAnticlockwise };

/// About the centre, so that four turns come back to the start.
Region transformed(const Region& region, Transform transform);
Bitmap transformed(const Bitmap& cells, Transform transform);

} // namespace tessera
