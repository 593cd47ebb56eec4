#include "picture/encoders/frame_folder.h"

#include "base/text.h"
#include "fields/png_codec.h"

#include <fmt/format.h>

#include <zlib.h>

namespace tessera {
namespace {

constexpr std::string_view kFramePrefix = "frame-";

bool isFrameFile(const std::filesystem::directory_entry& entry) {
    const std::string stem = entry.path().stem().string();
    return entry.path().extension() == ".png" && stem.starts_with(kFramePrefix) &&
           parseNumber<std::uint64_t>(stem.substr(kFramePrefix.size()));
}

} // namespace

FrameFolder::FrameFolder(std::filesystem::path folder) : folder_(std::move(folder)) {
    try {
        std::filesystem::create_directories(folder_);
        if (std::ranges::any_of(std::filesystem::directory_iterator(folder_), isFrameFile)) {
            throw InputError(fmt::format("{} already holds frames: choose another folder, or "
                                         "remove them",
                                         folder_.string()));
        }
    } catch (const std::filesystem::filesystem_error& error) {
        throw Error(fmt::format("cannot record into the folder {}: {}", folder_.string(),
                                error.code().message()));
    }
    const AtomicFile provesWritable(fileOf(0));
}

std::function<void()> FrameFolder::prepare(Image frame, Index number) {
    const auto file = std::make_shared<AtomicFile>(fileOf(number));
    file->write(pngOf(frame));
    file->flush();
    return [this, file, path = fileOf(number)] {
        if (std::error_code reportedByWriting; std::filesystem::exists(path, reportedByWriting)) {
            throw Error(fmt::format("something else has written {}", path.string()));
        }
        file->commit();
        ++written_;
    };
}

std::string FrameFolder::salvage() {
    return describeKept(written_, folder_);
}

std::filesystem::path FrameFolder::fileOf(Index number) const {
    return folder_ / fmt::format("{}{:06}.png", kFramePrefix, number);
}

void writePng(const std::filesystem::path& path, const Image& image) {
    writeFile(path, pngOf(image));
}

std::string pngOf(const Image& image) {
    std::vector<png_color> palette;
    palette.reserve(image.colours.size());
    for (const Colour colour : image.colours) {
        palette.push_back({colour.red, colour.green, colour.blue});
    }
    std::string bytes;
    ByteSink sink = [&bytes](std::string_view part) { bytes += part; };
    const PngCodec codec(PngCodec::Direction::Write);
    png_structp png = codec.png();
    codec.aimAt(sink, image.size, palette);
    png_set_sRGB(png, codec.info(), PNG_sRGB_INTENT_PERCEPTUAL);
    // Looking only for runs is three times as fast on a soup, and packs it better too.
    png_set_compression_strategy(png, Z_RLE);
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_NONE | PNG_FILTER_UP);
    png_write_info(png, codec.info());
    png_set_packing(png);
    const Index width = image.size.width;
    for (Index y = 0; y < image.size.height; ++y) {
        const Ink* row = &image.pixels[y * width];
        // The rows of a magnified cell repeat, which this filter makes into a run of zeros.
        if (y > 0) {
            png_set_filter(png, PNG_FILTER_TYPE_BASE,
                           std::equal(row, row + width, row - width) ? PNG_FILTER_UP
                                                                     : PNG_FILTER_NONE);
        }
        png_write_row(png, row);
    }
    png_write_end(png, nullptr);
    return bytes;
}

} // namespace tessera
