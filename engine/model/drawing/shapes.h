#pragma once

#include "base/region.h"

#include <cstdint>
#include <vector>

namespace tessera {

/// Rectangles of cells, which may overlap. A long thin shape thus takes little memory.
using Shape = std::vector<Region>;

// Lines and ellipses throw InputError if they span more than about a million cells.

Region boundsOf(const Shape& shape);

/// What a round brush of this diameter covers on its way, with no gaps.
Shape lineShape(Point from, Point to, Index diameter = 1);
/// About a tenth of the cells that `lineShape` covers.
Shape sprayShape(Point from, Point to, Index diameter, std::uint64_t seed);
Shape rectangleShape(const Region& box, bool filled);
/// The ellipse that touches all four sides of the box.
Shape ellipseShape(const Region& box, bool filled);

} // namespace tessera
