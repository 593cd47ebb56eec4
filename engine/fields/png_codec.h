#pragma once

#include "base/byte_source.h"
#include "base/errors.h"
#include "base/pinned.h"
#include "base/region.h"

#include <png.h>

#include <bit>
#include <new>
#include <span>

namespace tessera {

/// The key of the text that holds a pattern's comments and settings, a line each.
inline constexpr const char* kPngTextKey = "Pattern";

/// Owns libpng's state for one file. Its errors become exceptions.
class PngCodec : Pinned {
public:
    enum class Direction { Read, Write };

    explicit PngCodec(Direction direction)
        : reading_(direction == Direction::Read),
          png_((reading_ ? png_create_read_struct : png_create_write_struct)(
              PNG_LIBPNG_VER_STRING, nullptr, fail, [](png_structp, png_const_charp) {})),
          info_(png_create_info_struct(png_)) {
        if (info_ == nullptr) {
            release();
            throw std::bad_alloc();
        }
        png_set_user_limits(png_, kLongestSide, kLongestSide);
    }
    ~PngCodec() { release(); }

    static constexpr png_uint_32 kLongestSide = 1U << 22U;

    png_structp png() const { return png_; }
    png_infop info() const { return info_; }

    /// Sets up the writing of an image with as few bits a pixel as its palette needs. The sink must
    /// outlive the codec's use.
    void aimAt(ByteSink& sink, Size size, std::span<const png_color> palette) const {
        const auto write = [](png_structp to, png_bytep bytes, std::size_t count) {
            (*static_cast<ByteSink*>(png_get_io_ptr(to)))({reinterpret_cast<char*>(bytes), count});
        };
        png_set_write_fn(png_, &sink, write, [](png_structp) {});
        const auto depth = std::bit_ceil(static_cast<unsigned>(std::bit_width(palette.size() - 1)));
        png_set_IHDR(png_, info_, static_cast<png_uint_32>(size.width),
                     static_cast<png_uint_32>(size.height), static_cast<int>(depth),
                     PNG_COLOR_TYPE_PALETTE, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                     PNG_FILTER_TYPE_DEFAULT);
        png_set_PLTE(png_, info_, palette.data(), static_cast<int>(palette.size()));
    }

private:
    [[noreturn]] static void fail(png_structp /*png*/, png_const_charp message) {
        throw InputError(std::string("libpng refuses the image: ") + message);
    }
    void release() {
        reading_ ? png_destroy_read_struct(&png_, &info_, nullptr)
                 : png_destroy_write_struct(&png_, &info_);
    }

    bool reading_;
    png_structp png_;
    png_infop info_;
};

} // namespace tessera
