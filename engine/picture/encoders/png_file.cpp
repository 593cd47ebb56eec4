#include "picture/encoders/png_file.h"

#include "base/errors.h"
#include "base/files.h"

#include <fmt/format.h>
#include <png.h>

namespace tessera {

void writePng(const std::filesystem::path& path, const Image& image) {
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
        throw Error(fmt::format("cannot write {}: {}", path.string(), header.message));
    }
    bytes.resize(length);
    writeFile(path, bytes);
}

} // namespace tessera
