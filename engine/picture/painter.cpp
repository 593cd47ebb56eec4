#include "picture/painter.h"

#include "picture/labels.h"

namespace tessera {
namespace {

class ExposurePainter {
public:
    ExposurePainter(Image& image, Point corner, const Exposure& exposure)
        : image_(image), corner_(corner), exposure_(exposure), shot_(*exposure.shot),
          viewport_(exposure.framing.viewport),
          states_(shot_.field ? levelStyles(viewport_.field, shot_.palette) : shot_.states),
          palette_(adapted(shot_.palette, states_)), picture_(Region::at({}, exposure.size)),
          area_(exposure.framing.pixels().intersected(picture_)) {}

    void paint() {
        chooseInks();
        fill(picture_, image_.inkFor(palette_.outside));
        if (shot_.hasCamera() && !area_.empty() && !viewport_.field.orbit) {
            fill(area_.grown(1), image_.inkFor(gridEdgeColour(palette_)));
        }
        paintCells();
        if (shot_.gridLines && !shot_.field && viewport_.stride == 1 &&
            exposure_.framing.magnification > kPixelsForLines - 1e-6) {
            paintLines(1, image_.inkFor(palette_.gridLine));
            paintLines(kCellsPerBoldLine, image_.inkFor(shot_.boldLines ? boldLineColour(palette_)
                                                                        : palette_.gridLine));
        }
        Region rest = picture_.moved(corner_);
        if (shot_.caption) {
            rest.bottom =
                drawCaption(image_, rest, exposure_.generation, exposure_.time, shot_.palette).top;
        }
        if (shot_.legend && exposure_.samples.range && viewport_.field.look != Look::Isosurface) {
            drawColourBar(image_, rest, *shot_.legend, *exposure_.samples.range,
                          viewport_.field.colours);
        }
    }

private:
    /// Only the values that may occur get inks, since a PNG with few colours is quicker to write.
    /// Without words, all of even 256 states are exact. Where the table fills up, it is every other
    /// value that takes the ink of a neighbour.
    void chooseInks() {
        const bool holdsStates = exposure_.samples.holdsStates;
        const std::vector<Colour> colours = sampleColours(shot_.palette, states_, holdsStates);
        const bool isPlain = !holdsStates && viewport_.stride == 1;
        if (area_ != picture_) {
            image_.inkFor(palette_.outside);
        }
        if (shot_.caption) {
            labelInks(image_, shot_.palette.alive, shot_.palette.outside);
        }
        if (shot_.legend) {
            labelInks(image_, kWhite, {});
        }
        for (std::size_t turn = 0; turn < colours.size();
             turn += isPlain ? colours.size() - 1 : 1) {
            const std::size_t sample = 2 * turn % colours.size() + 2 * turn / colours.size();
            sampleInks_.at(sample) = image_.inkFor(colours[sample]);
        }
        showsAges_ = isPlain;
        for (const Colour colour : exposure_.glow ? glowColours(palette_) : std::vector<Colour>()) {
            glowInks_.push_back(image_.inkFor(colour));
        }
    }

    void fill(const Region& pixels, Ink ink) {
        image_.fill(pixels.intersected(picture_).moved(corner_), ink);
    }

    void colourRow(Index row, std::vector<Ink>& inks) const {
        const std::uint8_t* samples = &exposure_.samples.host[row * viewport_.size.width];
        if (!exposure_.glow) {
            std::transform(samples, samples + inks.size(), inks.begin(),
                           [this](std::uint8_t sample) { return sampleInks_[sample]; });
            return;
        }
        std::transform(
            samples, samples + inks.size(), &exposure_.glow->levels[row * viewport_.size.width],
            inks.begin(), [this](std::uint8_t sample, std::uint8_t level) {
                return sample == 0 || showsAges_ ? glowInks_[level] : sampleInks_[sample];
            });
    }

    void paintCells() {
        const Framing& framing = exposure_.framing;
        // For each pixel of a row, its sample.
        std::vector<std::int32_t> columns;
        for (std::int32_t column = 0; column < viewport_.size.width && !area_.empty(); ++column) {
            columns.resize(std::clamp(framing.pixelOf({column + 1, 0}).x, area_.left, area_.right) -
                               area_.left,
                           column);
        }
        std::vector<Ink> inks(viewport_.size.width);
        for (Index row = 0; row < viewport_.size.height && !area_.empty(); ++row) {
            const Index top = std::max(area_.top, framing.pixelOf({0, row}).y);
            const Index bottom = std::min(area_.bottom, framing.pixelOf({0, row + 1}).y);
            if (top >= bottom) {
                continue;
            }
            colourRow(row, inks);
            Ink* const first = image_.at(corner_ + Point{area_.left, top});
            std::ranges::transform(
                columns, first, [from = inks.data()](std::int32_t column) { return from[column]; });
            for (Index y = top + 1; y < bottom; ++y) {
                std::copy_n(first, columns.size(), image_.at(corner_ + Point{area_.left, y}));
            }
        }
    }

    void paintLines(Index spacing, Ink ink) {
        for (Index column = floorMod(-viewport_.origin.x, spacing); column < viewport_.size.width;
             column += spacing) {
            const Index x = exposure_.framing.pixelOf({column, 0}).x;
            fill({x, area_.top, x + 1, area_.bottom}, ink);
        }
        for (Index row = floorMod(-viewport_.origin.y, spacing); row < viewport_.size.height;
             row += spacing) {
            const Index y = exposure_.framing.pixelOf({0, row}).y;
            fill({area_.left, y, area_.right, y + 1}, ink);
        }
    }

    Image& image_;
    Point corner_;
    const Exposure& exposure_;
    const Shot& shot_;
    const Viewport& viewport_;
    std::vector<StateStyle> states_;
    Palette palette_;
    /// All the exposure's pixels, and those that show the grid. Both count from `corner_`.
    Region picture_;
    Region area_;
    std::array<Ink, kInkLimit> sampleInks_{};
    std::vector<Ink> glowInks_;
    bool showsAges_ = false;
};

} // namespace

Colour boldLineColour(const Palette& palette) {
    return mixedColour(palette.gridLine, palette.alive, 0.12);
}

Colour gridEdgeColour(const Palette& palette) {
    return mixedColour(palette.gridLine, palette.alive, 0.45);
}

void paintExposure(Image& image, Point corner, const Exposure& exposure) {
    ExposurePainter(image, corner, exposure).paint();
}

Image imageOf(const Exposure& exposure) {
    Image image = Image::blank(exposure.size);
    paintExposure(image, {}, exposure);
    return image;
}

} // namespace tessera
