#include "picture/charts/pen.h"
#include "base/files.h"
#include "base/text.h"
#include "picture/image.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <cairo.h>
#include <cmath>
#include <numbers>

namespace tessera {
namespace {

using CairoSurface = std::unique_ptr<cairo_surface_t, decltype(&cairo_surface_destroy)>;

void checkCairo(cairo_status_t status) {
    if (status != CAIRO_STATUS_SUCCESS) {
        throw Error(std::string("cannot draw: ") + cairo_status_to_string(status));
    }
}

cairo_status_t appendBytes(void* file, const unsigned char* bytes, unsigned count) noexcept try {
    static_cast<std::string*>(file)->append(reinterpret_cast<const char*>(bytes), count);
    return CAIRO_STATUS_SUCCESS;
} catch (const std::bad_alloc&) {
    return CAIRO_STATUS_NO_MEMORY;
}

/// Cairo gives up on a whole drawing at the first text that is not UTF-8, as a file's name may be.
std::string drawable(cairo_t* context, std::string_view text) {
    std::string result(text);
    cairo_glyph_t* glyphs = nullptr;
    int count = 0;
    const cairo_status_t status =
        cairo_scaled_font_text_to_glyphs(cairo_get_scaled_font(context), 0, 0, result.c_str(), -1,
                                         &glyphs, &count, nullptr, nullptr, nullptr);
    cairo_glyph_free(glyphs);
    if (status != CAIRO_STATUS_SUCCESS) {
        std::ranges::replace_if(
            result, [](unsigned char byte) { return byte > 127; }, '?');
    }
    return result;
}

} // namespace

struct Pen::Cairo {
    Medium medium;
    /// Declared before the surface, which writes to it for as long as it lives.
    std::string file;
    CairoSurface surface{nullptr, cairo_surface_destroy};
    std::unique_ptr<cairo_t, decltype(&cairo_destroy)> context{nullptr, cairo_destroy};
    double fontSize = 0;
};

Pen::Pen(Medium medium, double width, double height, double scale) : cairo_(new Cairo{medium}) {
    if (medium == Medium::Pixels) {
        cairo_->surface.reset(cairo_image_surface_create(
            CAIRO_FORMAT_ARGB32, static_cast<int>(std::lround(width * scale)),
            static_cast<int>(std::lround(height * scale))));
    } else {
        const auto create = medium == Medium::Svg ? cairo_svg_surface_create_for_stream
                                                  : cairo_pdf_surface_create_for_stream;
        cairo_->surface.reset(create(appendBytes, &cairo_->file, width * scale, height * scale));
    }
    cairo_->context.reset(cairo_create(cairo_->surface.get()));
    cairo_t* context = cairo_->context.get();
    checkCairo(cairo_status(context));
    cairo_scale(context, scale, scale);
    cairo_set_line_join(context, CAIRO_LINE_JOIN_ROUND);
    // The desktop's settings for its screen must not put coloured fringes in a file.
    const std::unique_ptr<cairo_font_options_t, decltype(&cairo_font_options_destroy)> options(
        cairo_font_options_create(), cairo_font_options_destroy);
    cairo_font_options_set_antialias(options.get(), CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_style(options.get(), CAIRO_HINT_STYLE_SLIGHT);
    cairo_set_font_options(context, options.get());
}

Pen::~Pen() = default;

Pen::Medium Pen::mediumOf(const std::filesystem::path& path) {
    if (hasExtension(path, ".png")) {
        return Medium::Pixels;
    }
    return hasExtension(path, ".svg") ? Medium::Svg : Medium::Pdf;
}

void Pen::setColour(Colour colour, double opacity) {
    cairo_set_source_rgba(cairo_->context.get(), colour.red / 255.0, colour.green / 255.0,
                          colour.blue / 255.0, opacity);
}

void Pen::setFont(double size, bool bold) {
    cairo_select_font_face(cairo_->context.get(), "DejaVu Sans", CAIRO_FONT_SLANT_NORMAL,
                           bold ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL);
    cairo_set_font_size(cairo_->context.get(), size);
    cairo_->fontSize = size;
}

void Pen::fill(const Rectangle& area) {
    cairo_rectangle(cairo_->context.get(), area.left, area.top, area.width(), area.height());
    cairo_fill(cairo_->context.get());
}

void Pen::line(std::span<const Spot> spots, double thickness, bool dashed) {
    cairo_t* context = cairo_->context.get();
    const double dash = 3 * thickness;
    for (const Spot& spot : spots) {
        cairo_line_to(context, spot.x, spot.y);
    }
    cairo_set_line_width(context, thickness);
    cairo_set_dash(context, &dash, dashed ? 1 : 0, 0);
    cairo_stroke(context);
}

void Pen::dot(Spot centre, double radius) {
    cairo_arc(cairo_->context.get(), centre.x, centre.y, radius, 0, 2 * std::numbers::pi);
    cairo_fill(cairo_->context.get());
}

void Pen::draw(const Image& image, const Rectangle& area) {
    const CairoSurface source(cairo_image_surface_create(CAIRO_FORMAT_RGB24,
                                                         static_cast<int>(image.size.width),
                                                         static_cast<int>(image.size.height)),
                              cairo_surface_destroy);
    checkCairo(cairo_surface_status(source.get()));
    std::ranges::transform(
        image.pixels, reinterpret_cast<std::uint32_t*>(cairo_image_surface_get_data(source.get())),
        [&](Ink ink) {
            const auto [red, green, blue] = image.colours[ink];
            return static_cast<std::uint32_t>(red << 16U | green << 8U | blue);
        });
    cairo_surface_mark_dirty(source.get());
    cairo_t* context = cairo_->context.get();
    cairo_save(context);
    cairo_rectangle(context, area.left, area.top, area.width(), area.height());
    cairo_translate(context, area.left, area.top);
    cairo_scale(context, area.width() / static_cast<double>(image.size.width),
                area.height() / static_cast<double>(image.size.height));
    cairo_set_source_surface(context, source.get(), 0, 0);
    // Vector formats would embed a padded image as a far larger one.
    cairo_pattern_set_extend(cairo_get_source(context), cairo_->medium == Medium::Pixels
                                                            ? CAIRO_EXTEND_PAD
                                                            : CAIRO_EXTEND_NONE);
    cairo_fill(context);
    cairo_restore(context);
}

double Pen::widthOf(std::string_view text) const {
    cairo_text_extents_t extents{};
    cairo_text_extents(cairo_->context.get(), drawable(cairo_->context.get(), text).c_str(),
                       &extents);
    return extents.x_advance;
}

void Pen::write(Spot spot, std::string_view text, double alignment) {
    constexpr double kHalfCapital = 0.36;
    cairo_t* context = cairo_->context.get();
    cairo_move_to(context, spot.x - alignment * widthOf(text),
                  spot.y + kHalfCapital * cairo_->fontSize);
    cairo_show_text(context, drawable(context, text).c_str());
    cairo_new_path(context);
}

void Pen::writeUpwards(Spot spot, std::string_view text) {
    cairo_t* context = cairo_->context.get();
    cairo_save(context);
    cairo_translate(context, spot.x, spot.y);
    cairo_rotate(context, -std::numbers::pi / 2);
    write({}, text, 0.5);
    cairo_restore(context);
}

std::span<const std::uint32_t> Pen::pixels() const {
    cairo_surface_t* surface = cairo_->surface.get();
    checkCairo(cairo_status(cairo_->context.get()));
    cairo_surface_flush(surface);
    return {reinterpret_cast<const std::uint32_t*>(cairo_image_surface_get_data(surface)),
            static_cast<std::size_t>(cairo_image_surface_get_width(surface)) *
                cairo_image_surface_get_height(surface)};
}

std::string Pen::file() {
    cairo_surface_t* surface = cairo_->surface.get();
    checkCairo(cairo_status(cairo_->context.get()));
    if (cairo_->medium == Medium::Pixels) {
        checkCairo(cairo_surface_write_to_png_stream(surface, appendBytes, &cairo_->file));
    }
    cairo_surface_finish(surface);
    checkCairo(cairo_surface_status(surface));
    return cairo_->file;
}

} // namespace tessera
