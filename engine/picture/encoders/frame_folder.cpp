#include "picture/encoders/frame_folder.h"

#include "base/text.h"

#include <fmt/format.h>

#include <png.h>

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
    static_assert(sizeof(Colour) == 3, "libpng reads the colours as packed RGB");
    png_image header{};
    header.version = PNG_IMAGE_VERSION;
    header.width = static_cast<png_uint_32>(image.size.width);
    header.height = static_cast<png_uint_32>(image.size.height);
    header.format = PNG_FORMAT_RGB_COLORMAP;
    header.flags = PNG_IMAGE_FLAG_FAST;
    header.colormap_entries = static_cast<png_uint_32>(image.colours.size());

    png_alloc_size_t length = PNG_IMAGE_PNG_SIZE_MAX(header);
    std::string bytes(length, '\0');
    if (png_image_write_to_memory(&header, bytes.data(), &length, 0, image.pixels.data(), 0,
                                  image.colours.data()) == 0) {
        throw Error(fmt::format("cannot make a PNG: {}", header.message));
    }
    bytes.resize(length);
    return bytes;
}

} // namespace tessera
