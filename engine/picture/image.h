#pragma once

#include "base/region.h"
#include "picture/palette.h"

#include <vector>

namespace tessera {

/// A place in an image's table of colours.
using Ink = std::uint8_t;

inline constexpr std::size_t kInkLimit = 256;

/// A byte a pixel: a third of the work of RGB to compress or send, and exactly what GIF stores.
struct Image {
    Size size;
    /// At most kInkLimit.
    std::vector<Colour> colours;
    /// Row after row.
    std::vector<Ink> pixels;

    Ink* at(Point pixel) { return pixels.data() + pixel.y * size.width + pixel.x; }
    /// The area may reach outside the image.
    void fill(const Region& area, Ink ink);
};

} // namespace tessera
