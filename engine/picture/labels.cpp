#include "picture/labels.h"

#include "base/text.h"
#include "picture/charts/pen.h"

#include <cmath>
#include <fmt/format.h>

namespace tessera {
namespace {

constexpr double kLetteringShare = 0.66;

Index labelWidth(std::string_view text, Index height) {
    Pen pen(Pen::Medium::Pixels, 1, 1);
    pen.setFont(kLetteringShare * static_cast<double>(height));
    return std::llround(std::ceil(pen.widthOf(text))) + height / 2;
}

Index lineHeightIn(const Region& area) {
    return std::max<Index>(16, std::min(area.width(), area.height()) / 22);
}

} // namespace

LabelInks labelInks(Image& image, Colour lettering, Colour ground) {
    LabelInks inks{};
    for (Index shade = 0; shade < std::ssize(inks); ++shade) {
        inks.at(shade) =
            image.inkFor(mixedColour(ground, lettering, shareOf(shade, std::ssize(inks) - 1)));
    }
    return inks;
}

void drawLabel(Image& image, const Region& plate, std::string_view text, Colour lettering,
               Colour ground, double alignment) {

    const Region seen = plate.intersected(Region::at({}, image.size));
    if (seen.empty()) {
        return;
    }
    const auto width = static_cast<double>(plate.width());
    const auto height = static_cast<double>(plate.height());
    Pen pen(Pen::Medium::Pixels, width, height);
    pen.setFont(kLetteringShare * height);
    pen.write({std::lerp(height / 4, width - height / 4, alignment), height / 2}, text, alignment);
    const LabelInks inks = labelInks(image, lettering, ground);
    const std::span<const std::uint32_t> drawn = pen.pixels();
    for (Index y = seen.top; y < seen.bottom; ++y) {
        for (Index x = seen.left; x < seen.right; ++x) {
            const std::uint32_t opacity =
                drawn[(y - plate.top) * plate.width() + x - plate.left] >> 24U;
            *image.at({x, y}) = inks[opacity * inks.size() / 256];
        }
    }
}

Region drawCaption(Image& image, const Region& area, const BigCount& generation,
                   std::optional<double> time, const Palette& palette) {
    const Index height = lineHeightIn(area);
    const std::string number = time ? fmt::format("{:.6g}", *time) : formatCount(generation);
    const std::string whole = (time ? "Time " : "Generation ") + number;
    const std::string text = labelWidth(whole, height) <= area.width() ? whole : number;
    const Region plate{area.left, area.bottom - height,
                       std::min(area.right, area.left + labelWidth(text, height)), area.bottom};
    drawLabel(image, plate, text, palette.alive, palette.outside);
    return plate;
}

void drawColourBar(Image& image, const Region& area, std::string_view name, const ValueRange& range,
                   ColourMap colours) {

    const Index line = lineHeightIn(area);
    // In a thumbnail, the bar would hide the field and its words would not fit.
    if (std::min(area.width(), area.height()) < 8 * line) {
        return;
    }
    const Index third = std::min(4 * line, (area.width() - line) / 3);
    const Region words =
        Region::at({area.left + line / 2, area.bottom - line - line / 2}, {third, line});
    const Region bar{words.left + line / 4, words.top - line / 2, words.left + 3 * third - line / 4,
                     words.top};
    image.fill(bar.grown(line / 4), image.inkFor({}));
    for (Index x = 0; x < bar.width(); ++x) {
        image.fill(
            Region::at({bar.left + x, bar.top}, {1, bar.height()}),
            image.inkFor(colourOn(colours, shareOf(x * (kTopLevel + 1) / bar.width(), kTopLevel))));
    }
    drawLabel(image, words, fmt::format("{:.3g}", range.least), kWhite, {});
    drawLabel(image, words.moved({third, 0}), name, kWhite, {}, 0.5);
    drawLabel(image, words.moved({2 * third, 0}), fmt::format("{:.3g}", range.most), kWhite, {}, 1);
}

} // namespace tessera
