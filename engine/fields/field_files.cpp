#include "fields/field_files.h"

#include "base/byte_source.h"
#include "base/text.h"
#include "device/host/host_memory.h"
#include "fields/png_codec.h"

#include <fmt/format.h>

#include <cstring>
#include <utility>

namespace tessera {
namespace {

constexpr std::size_t kFieldSignatureBytes = 8;

/// Piece by piece, so that a file that is cut short touches no more memory than it fills.
std::string takeFieldBytes(const ByteSource& source, std::size_t count) {
    constexpr std::size_t kPiece = std::size_t{1} << 20U;
    std::string bytes;
    bytes.reserve(count);
    while (bytes.size() < count) {
        const std::size_t start = bytes.size();
        bytes.resize(std::min(count, start + kPiece));
        if (source(std::span(bytes).subspan(start)) != bytes.size() - start) {
            throw InputError("it is cut short");
        }
    }
    return bytes;
}

template <class From, class To> void widenNpyItem(const char* from, char* to) {
    From value{};
    std::memcpy(&value, from, sizeof value);
    if constexpr (std::is_same_v<From, std::uint64_t>) {
        if (!std::in_range<To>(value)) {
            throw InputError(fmt::format("its value {} does not fit a field of i64", value));
        }
    }
    const auto wide = static_cast<To>(+value);
    std::memcpy(to, &wide, sizeof wide);
}

struct NpyType {
    std::string_view code;
    Storage storage;
    void (*widen)(const char*, char*);

    Index bytes() const { return code[1] - '0'; }
};

constexpr std::array<NpyType, 12> kNpyTypes{
    {{"b1", Storage::U8, [](const char* from, char* to) { *to = *from != 0 ? 1 : 0; }},
     {"u1", Storage::U8, widenNpyItem<std::uint8_t, std::uint8_t>},
     {"i1", Storage::I32, widenNpyItem<std::int8_t, std::int32_t>},
     {"u2", Storage::I32, widenNpyItem<std::uint16_t, std::int32_t>},
     {"i2", Storage::I32, widenNpyItem<std::int16_t, std::int32_t>},
     {"i4", Storage::I32, widenNpyItem<std::int32_t, std::int32_t>},
     {"u4", Storage::I64, widenNpyItem<std::uint32_t, std::int64_t>},
     {"i8", Storage::I64, widenNpyItem<std::int64_t, std::int64_t>},
     {"u8", Storage::I64, widenNpyItem<std::uint64_t, std::int64_t>},
     {"f2", Storage::F32, widenNpyItem<Half, float>},
     {"f4", Storage::F32, widenNpyItem<float, float>},
     {"f8", Storage::F64, widenNpyItem<double, double>}}};

/// The header is a Python dictionary. This returns the rest of it, from the key's value.
std::string_view npyValueOf(std::string_view header, std::string_view key) {
    const std::size_t colon = header.find(':', header.find(key));
    if (colon == std::string::npos) {
        throw InputError(fmt::format("its header lacks {}", key));
    }
    return trimmed(header.substr(colon + 1));
}

const NpyType& npyTypeOf(std::string_view code) {
    const auto* type = std::ranges::find(kNpyTypes, code, &NpyType::code);
    if (type != kNpyTypes.end()) {
        return *type;
    }
    std::string what = "values of the type " + inQuotes(code);
    if (code.starts_with('O') || code.starts_with('c')) {
        what = code.starts_with('O') ? "Python objects" : "complex numbers";
    }
    throw InputError(fmt::format(
        "it holds {}: save booleans, integers, or floats of up to 64 bits, with astype", what));
}

std::vector<Index> npyShapeOf(std::string_view header) {
    constexpr std::size_t kMostNpyAxes = 64;
    const std::string_view value = npyValueOf(header, "shape");
    const std::size_t close = value.find(')');
    if (!value.starts_with('(') || close == std::string::npos) {
        throw InputError("its shape is damaged");
    }
    std::vector<Index> shape;
    for (std::string_view rest = trimmed(value.substr(1, close - 1)); !rest.empty();) {
        const std::size_t comma = std::min(rest.find(','), rest.size());
        // Python 2 wrote long numbers with an L.
        const auto side =
            parseNumber<Index>(trimmed(rest.substr(0, std::min(comma, rest.find('L')))));
        if (!side || *side < 1 || shape.size() == kMostNpyAxes) {
            throw InputError(fmt::format("its shape {} is {}", inQuotes(value.substr(0, close + 1)),
                                         side == 0 ? "empty" : "damaged"));
        }
        shape.push_back(*side);
        rest = trimmed(rest.substr(std::min(comma + 1, rest.size())));
    }
    return shape;
}

std::string takeNpyHeader(const ByteSource& source, int version) {
    constexpr std::uint32_t kLongestNpyHeader = 1U << 20U;
    if (version < 1 || version > 3) {
        throw InputError(fmt::format("version {} of the .npy format is unknown", version));
    }
    std::uint32_t length = 0;
    const std::string digits = takeFieldBytes(source, version == 1 ? 2 : 4);
    std::memcpy(&length, digits.data(), digits.size());
    if (length > kLongestNpyHeader) {
        throw InputError("its header passes the limit of 1 MiB");
    }
    return takeFieldBytes(source, length);
}

/// Where the item at a place in C order lies in Fortran's.
Index fortranPlaceOf(Index place, const std::vector<Index>& shape) {
    Index result = 0;
    for (Index axis = std::ssize(shape) - 1; axis >= 0; --axis) {
        result = result * shape[axis] + place % shape[axis];
        place /= shape[axis];
    }
    return result;
}

FieldArray readNpyField(const ByteSource& source, int version) {
    const std::string header = takeNpyHeader(source, version);
    const std::string_view description = npyValueOf(header, "descr");
    if (description.starts_with('[')) {
        throw InputError("it holds a structured array: save one of its columns");
    }
    const std::size_t close = description.find_first_of("'\"", 2);
    const std::string_view order = npyValueOf(header, "fortran_order");
    const bool isFortran = order.starts_with("True");
    if (close == std::string::npos || description.find_first_of("<>|=") != 1 ||
        !(isFortran || order.starts_with("False"))) {
        throw InputError("its header is damaged");
    }
    const NpyType& type = npyTypeOf(description.substr(2, close - 2));
    FieldArray array{npyShapeOf(header), type.storage};

    const Index cellBytes = bytesOf(type.storage);
    double items = 1;
    for (const Index side : array.shape) {
        items *= static_cast<double>(side);
    }
    requireMemory("the array",
                  std::min(items, 0x1p80) * static_cast<double>(type.bytes() + cellBytes),
                  availableHostMemory());
    const auto count = static_cast<Index>(items);
    std::string given = takeFieldBytes(source, count * type.bytes());
    array.cells.resize(count * cellBytes);
    for (Index place = 0; place < count; ++place) {
        char* item =
            &given[(isFortran ? fortranPlaceOf(place, array.shape) : place) * type.bytes()];
        if (description[1] == '>') {
            std::reverse(item, item + type.bytes());
        }
        type.widen(item, &array.cells[place * cellBytes]);
    }
    return array;
}

/// Of 16-bit red, green, blue and alpha, with the weights of Rec. 709. It is exact for greys.
float lightnessOfPixel(const png_byte* pixel) {
    const auto sample = [&](Index channel) {
        return 256.0 * pixel[2 * channel] + pixel[2 * channel + 1];
    };
    const double grey = (2126 * sample(0) + 7152 * sample(1) + 722 * sample(2)) / 10'000;
    return static_cast<float>(grey / 0xFFFF * (sample(3) / 0xFFFF));
}

/// libpng's simplified reader would apply gamma, and these are data.
FieldArray readPngField(ByteSource source) {
    constexpr Index kPixelBytes = 8;
    const PngCodec codec(PngCodec::Direction::Read);
    png_structp png = codec.png();
    png_set_read_fn(png, &source, [](png_structp from, png_bytep bytes, std::size_t count) {
        const auto& input = *static_cast<ByteSource*>(png_get_io_ptr(from));
        std::memcpy(bytes, takeFieldBytes(input, count).data(), count);
    });
    png_set_sig_bytes(png, kFieldSignatureBytes);
    png_read_info(png, codec.info());
    const Index width = png_get_image_width(png, codec.info());
    const Index height = png_get_image_height(png, codec.info());
    requireMemory("the image", static_cast<double>(width * height * (kPixelBytes + 4)),
                  availableHostMemory());
    png_set_expand_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xFFFF, PNG_FILLER_AFTER);
    const HostBuffer pixels(width * height * kPixelBytes);
    std::vector<png_bytep> rows(height);
    for (Index y = 0; y < height; ++y) {
        rows[y] = pixels.as<png_byte>() + y * width * kPixelBytes;
    }
    png_read_image(png, rows.data());

    FieldArray image{{height, width}, Storage::F32, Cells(width * height * 4, '\0'), true};
    for (Index index = 0; index < width * height; ++index) {
        const float lightness = lightnessOfPixel(rows[0] + index * kPixelBytes);
        std::memcpy(&image.cells[index * 4], &lightness, sizeof lightness);
    }
    return image;
}

FieldArray readFieldFrom(const ByteSource& source) {
    std::string start(kFieldSignatureBytes, '\0');
    start.resize(source(start));
    if (start.starts_with("\x93NUMPY")) {
        start += takeFieldBytes(source, kFieldSignatureBytes - start.size());
        return readNpyField(source, static_cast<unsigned char>(start[6]));
    }
    if (start == "\x89PNG\r\n\x1A\n") {
        return readPngField(source);
    }
    if (start.starts_with("PK\x03\x04")) {
        throw InputError("it is an archive, such as .npz: save one array with numpy.save");
    }
    if (start.starts_with("\xFF\xD8\xFF") || start.starts_with("GIF8")) {
        throw InputError(fmt::format("it is a {} image: convert it to PNG",
                                     start.starts_with("GIF8") ? "GIF" : "JPEG"));
    }
    throw InputError(start.empty() ? "it is empty" : "it is neither a .npy array nor a PNG image");
}

} // namespace

FieldArray readFieldFile(const std::filesystem::path& path) {
    const ByteSource source = bytesOfFile(path, {});
    try {
        return readFieldFrom(source);
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", path.string(), error.what()));
    }
}

std::string npyHeader(std::string_view type, std::span<const Index> shape) {
    constexpr std::string_view kMagic("\x93NUMPY\x01\x00", 8);
    constexpr std::size_t kAlignment = 64;
    std::string header = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}{}), }}",
                                     type, fmt::join(shape, ", "), shape.empty() ? "" : ", ");
    header.append(kAlignment - (kMagic.size() + 2 + header.size()) % kAlignment, ' ');
    header.back() = '\n';
    return std::string(kMagic) + static_cast<char>(header.size() % 256) +
           static_cast<char>(header.size() / 256) + header;
}

} // namespace tessera
