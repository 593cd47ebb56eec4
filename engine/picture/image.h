#pragma once

#include "picture/palette.h"

#include <filesystem>
#include <vector>

namespace tessera {

/// A place in an image's table of colours.
using Ink = std::uint8_t;

inline constexpr std::size_t kInkLimit = 256;

/// A picture with a byte a pixel: a third of the work of RGB to compress, and what GIF stores.
struct Image {
    static Image blank(Size size) { return {size, {}, std::vector<Ink>(size.width * size.height)}; }

    Size size;
    /// At most kInkLimit.
    std::vector<Colour> colours;
    /// Row after row.
    std::vector<Ink> pixels;

    Ink* at(Point pixel) { return pixels.data() + pixel.y * size.width + pixel.x; }
    /// Adds a colour to the table, unless it is there. Once that is full, gives the nearest in it.
    Ink inkFor(Colour colour);
    /// The area may reach outside the image.
    void fill(const Region& area, Ink ink) {
        const Region inside = area.intersected(Region::at({}, size));
        for (Index y = inside.top; y < inside.bottom; ++y) {
            std::fill_n(at({inside.left, y}), inside.width(), ink);
        }
    }
};

/// Favours speed over compression. Throws Error.
std::string pngOf(const Image& image);
/// Writes that to a file, atomically.
void writePng(const std::filesystem::path& path, const Image& image);

} // namespace tessera
