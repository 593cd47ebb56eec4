#pragma once

#include "picture/image.h"
#include "picture/photographer.h"

namespace tessera {

/// Grid lines need cells of at least this many pixels.
inline constexpr Index kPixelsForLines = 6;
inline constexpr Index kCellsPerBoldLine = 10;

Colour boldLineColour(const Palette& palette);
Colour gridEdgeColour(const Palette& palette);

/// Paints an exposure into a larger image, from this pixel.
void paintExposure(Image& image, Point corner, const Exposure& exposure);

Image imageOf(const Exposure& exposure);

} // namespace tessera
