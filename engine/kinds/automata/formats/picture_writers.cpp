// The formats that spell out every cell: plaintext, Life 1.06 and PNG.

#include "base/text.h"
#include "fields/png_codec.h"
#include "kinds/automata/formats/pattern_writer.h"

#include <fmt/format.h>

#include <utility>

namespace tessera {
namespace {

/// Calls `visit(cells, y)` for each row of a box.
template <class Visit>
void forEachWholeRow(const PatternSource& source, const Region& box, const Visit& visit) {
    constexpr Index kCellsAtOnce = 1 << 24;
    const Index rows = ceilDiv(kCellsAtOnce, box.width() + 1);
    for (Index top = box.top; top < box.bottom; top += rows) {
        const Bitmap cells =
            source.read({box.left, top, box.right, std::min(top + rows, box.bottom)});
        for (Index y = top; y < cells.region().bottom; ++y) {
            visit(cells, y);
        }
    }
}

/// Calls `visit(begin, end, state)` for each run of live cells, counting from the bitmap's left.
template <class Visit> void forEachRunOfRow(const Bitmap& cells, Index y, const Visit& visit) {
    const Region& region = cells.region();
    cells.cropped({region.left, y, region.right, y + 1})
        .forEachRun([&](Point start, Index length, State state) {
            visit(start.x - region.left, start.x - region.left + length, state);
        });
}

/// White for the dead, so that other programs read it as Golly does.
std::vector<png_color> paletteOf(const std::vector<StateStyle>& states) {
    std::vector<png_color> palette{{0xFF, 0xFF, 0xFF}};
    for (std::size_t state = 1; state < states.size(); ++state) {
        const auto grey = static_cast<png_byte>(200 * (state - 1) / (states.size() - 1));
        palette.push_back({grey, grey, grey});
    }
    return palette;
}

} // namespace

void writePlaintext(const PatternSource& source, const ByteSink& sink) {
    sink(proseLines(source, "!") + '!' + settingsProse(source) + '\n');
    std::string text;
    forEachWholeRow(source, source.box, [&](const Bitmap& cells, Index y) {
        text.assign(source.box.width(), '.') += '\n';
        forEachRunOfRow(cells, y, [&](Index begin, Index end, State) {
            std::fill(text.begin() + begin, text.begin() + end, 'O');
        });
        sink(text);
    });
}

void writeLife106(const PatternSource& source, const ByteSink& sink) {
    // Strict readers allow no line but the first, so the others appear only when they are needed.
    const std::string rule = source.rule + source.gridSuffix;
    sink("#Life 1.06\n" + proseLines(source, "#D ") +
         (source.generation != 0 ? fmt::format("#D CXRLE Gen={}\n", source.generation.digits())
                                 : "") +
         (rule != Rule{}.name ? fmt::format("#R {}\n", rule) : ""));
    constexpr std::size_t kPortionBytes = 1 << 20;
    std::string text;
    forEachRun(source, [&](Index left, Index y, Index length, State) {
        for (Index x = left; x < left + length; ++x) {
            fmt::format_to(std::back_inserter(text), "{} {}\n", x, y);
        }
        if (text.size() > kPortionBytes) {
            sink(std::exchange(text, {}));
        }
    });
    sink(text);
}

void writePngPattern(const PatternSource& source, const ByteSink& sink) {
    // An image has at least one pixel.
    const Region box = source.box.empty() ? Region::at(source.box.origin(), {1, 1}) : source.box;
    if (std::max(box.width(), box.height()) > PngCodec::kLongestSide) {
        throw InputError(fmt::format("the pattern is {} cells, and a PNG has at most {} a side",
                                     formatSize(box.size()), formatCount(PngCodec::kLongestSide)));
    }
    const PngCodec codec(PngCodec::Direction::Write);
    png_structp png = codec.png();
    ByteSink output = sink;
    codec.aimAt(output, box.size(), paletteOf(source.states));
    std::string key = kPngTextKey;
    std::string prose = proseLines(source, "") + settingsProse(source);
    const png_text text{
        .compression = PNG_ITXT_COMPRESSION_NONE, .key = key.data(), .text = prose.data()};
    png_set_text(png, codec.info(), &text, 1);
    png_write_info(png, codec.info());
    png_set_packing(png);

    std::vector<png_byte> row;
    forEachWholeRow(source, box, [&](const Bitmap& cells, Index y) {
        row.assign(box.width(), 0);
        forEachRunOfRow(cells, y, [&](Index begin, Index end, State state) {
            std::fill(row.begin() + begin, row.begin() + end, state);
        });
        png_write_row(png, row.data());
    });
    png_write_end(png, nullptr);
}

} // namespace tessera
