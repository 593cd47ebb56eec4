#pragma once

#include "base/pinned.h"
#include "model/model.h"

#include <filesystem>
#include <span>

namespace tessera {

struct Image;

/// A place on a drawing. y grows downwards.
struct Spot {
    double x = 0;
    double y = 0;
};

struct Rectangle {
    double left = 0;
    double top = 0;
    double right = 0;
    double bottom = 0;

    double width() const { return right - left; }
    double height() const { return bottom - top; }
};

/// Draws with Cairo, which needs no display. It starts black, on a clear ground.
class Pen : Pinned {
public:
    enum class Medium { Pixels, Svg, Pdf };
    /// By the extension, which must be .png, .svg or .pdf.
    static Medium mediumOf(const std::filesystem::path& path);

    /// `scale` is the number of pixels in a unit. Throws Error if there is no room.
    Pen(Medium medium, double width, double height, double scale = 1);
    ~Pen();

    void setColour(Colour colour, double opacity = 1);
    void setFont(double size, bool bold = false);

    void fill(const Rectangle& area);
    void line(std::span<const Spot> spots, double thickness, bool dashed = false);
    void line(Spot from, Spot to, double thickness, bool dashed = false) {
        line(std::array{from, to}, thickness, dashed);
    }
    void dot(Spot centre, double radius);
    /// Stretches an image over an area. An SVG or a PDF keeps all of its pixels.
    void draw(const Image& image, const Rectangle& area);

    double widthOf(std::string_view text) const;
    /// `spot` is at the line's middle height, and this share of the way along it.
    void write(Spot spot, std::string_view text, double alignment = 0);
    /// Centred on the spot, and read from below.
    void writeUpwards(Spot spot, std::string_view text);

    /// Row after row, as premultiplied ARGB. Only for Medium::Pixels.
    std::span<const std::uint32_t> pixels() const;
    /// Ends the drawing, and returns a PNG, SVG or PDF file. Throws Error.
    std::string file();

private:
    struct Cairo;
    std::unique_ptr<Cairo> cairo_;
};

} // namespace tessera
