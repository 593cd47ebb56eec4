#include "fields/png_codec.h"
#include "kinds/automata/formats/readers/pattern_draft.h"
#include "kinds/automata/formats/readers/run_collector.h"

#include <cstring>

namespace tessera {
namespace {

/// The pixels that one pass of an interlaced image has.
struct PngPass {
    Point first;
    Size step{1, 1};
};

std::vector<PngPass> passesOf(const PngCodec& codec) {
    if (png_get_interlace_type(codec.png(), codec.info()) == PNG_INTERLACE_NONE) {
        return {PngPass{}};
    }
    std::vector<PngPass> passes;
    passes.reserve(PNG_INTERLACE_ADAM7_PASSES);
    for (int pass = 0; pass < PNG_INTERLACE_ADAM7_PASSES; ++pass) {
        passes.push_back({{PNG_PASS_START_COL(pass), PNG_PASS_START_ROW(pass)},
                          {PNG_PASS_COL_OFFSET(pass), PNG_PASS_ROW_OFFSET(pass)}});
    }
    return passes;
}

/// Returns whether there is any: the image is then one that Tessera saved.
bool takePngText(const PngCodec& codec, PatternDraft& draft) {
    png_textp texts = nullptr;
    const int count = png_get_text(codec.png(), codec.info(), &texts, nullptr);
    for (const png_text& text : std::span(texts, count)) {
        if (std::strcmp(text.key, kPngTextKey) == 0) {
            PatternInput lines(bytesOf(text.text), "");
            while (const auto line = lines.nextLine()) {
                draft.addProse(*line);
            }
            return true;
        }
    }
    return false;
}

/// Of red, green, blue and alpha: white and clear pixels are dead.
State stateOfPixel(const png_byte* pixel) {
    return (pixel[0] & pixel[1] & pixel[2]) != 0xFF && pixel[3] != 0 ? 1 : 0;
}

} // namespace

Pattern readPng(PatternDraft& draft) {
    const PngCodec codec(PngCodec::Direction::Read);
    png_structp png = codec.png();
    png_set_read_fn(png, &draft.input(), [](png_structp from, png_bytep bytes, std::size_t count) {
        auto& input = *static_cast<PatternInput*>(png_get_io_ptr(from));
        if (input.take({reinterpret_cast<char*>(bytes), count}) < count) {
            throw InputError("the image is cut short");
        }
    });
    png_read_info(png, codec.info());
    const Size size{png_get_image_width(png, codec.info()),
                    png_get_image_height(png, codec.info())};
    const bool holdsStates = takePngText(codec, draft) &&
                             png_get_color_type(png, codec.info()) == PNG_COLOR_TYPE_PALETTE;
    const Region box = Region::at(draft.origin().value_or(Point{}), size);
    requireRoomFor(box, holdsStates ? png_get_bit_depth(png, codec.info()) : 1,
                   draft.options().availableBytes);
    if (holdsStates) {
        png_set_packing(png);
    } else {
        png_set_expand(png);
        png_set_strip_16(png);
        png_set_gray_to_rgb(png);
        png_set_add_alpha(png, 0xFF, PNG_FILLER_AFTER);
    }
    png_read_update_info(png, codec.info());

    std::vector<png_byte> row(png_get_rowbytes(png, codec.info()));
    RunCollector runs(draft.options());
    for (const auto& [first, step] : passesOf(codec)) {
        for (Index y = first.y; y < size.height && first.x < size.width; y += step.height) {
            png_read_row(png, row.data(), nullptr);
            for (Index x = first.x, pixel = 0; x < size.width; x += step.width, ++pixel) {
                runs.add({x, y}, 1, holdsStates ? row[pixel] : stateOfPixel(&row[4 * pixel]));
            }
        }
    }
    return draft.finish(runs.cells(box.origin()), draft.origin().has_value(), box);
}

} // namespace tessera
