#pragma once

#include "base/errors.h"
#include "base/pinned.h"

#include <png.h>

#include <new>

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
