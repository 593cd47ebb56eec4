#include "kinds/stencils/ready/vtk_image.h"

#include "base/text.h"
#include "device/host/host_memory.h"
#include "fields/host_cells.h"
#include "language/source_text.h"

#include <fmt/format.h>
#include <zlib.h>

#include <cmath>
#include <cstring>
#include <sstream>
#include <utility>

namespace tessera::ready {
namespace {

/// An element takes far more memory than its text.
constexpr Index kMostVtkTags = 100'000;
constexpr double kMostVtkCells = 0x1p30;
constexpr Index kMostChemicals = 64;

[[noreturn]] void failDamagedCells() {
    throw InputError("its saved cells are damaged, cut short, or not of the image's size");
}

std::string textOfVtkFile(const ByteSource& source, Index mostBytes) {
    std::string text;
    std::vector<char> buffer(std::size_t{1} << 16U);
    while (const std::size_t count = source(buffer)) {
        if (text.size() + count > static_cast<std::size_t>(mostBytes)) {
            throw InputError(
                fmt::format("the file passes the limit of {} MiB", formatCount(mostBytes >> 20U)));
        }
        text.append(buffer.data(), count);
    }
    return text;
}

/// An array's bytes, raw or as base64 in any number of padded runs.
class ArrayBytes {
public:
    ArrayBytes(std::string_view text, bool isRaw) : text_(text), isRaw_(isRaw) {}

    std::string take(std::uint64_t count) {
        if (count > text_.size()) {
            failDamagedCells();
        }
        std::string bytes(count, '\0');
        std::ranges::generate(bytes, [this] { return isRaw_ ? letter() : decodedByte(); });
        return bytes;
    }

    std::uint64_t takeNumber(std::size_t bytes) {
        std::uint64_t number = 0;
        std::memcpy(&number, take(bytes).data(), bytes);
        return number;
    }

private:
    char letter() {
        if (text_.empty()) {
            failDamagedCells();
        }
        return std::exchange(text_, text_.substr(1)).front();
    }

    char decodedByte() {
        constexpr std::string_view kAlphabet =
            "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
        while (held_ < 8) {
            const char next = letter();
            if (const std::size_t digit = kAlphabet.find(next); digit != std::string::npos) {
                bits_ = bits_ << 6U | digit;
                held_ += 6;
            } else if (next == '=') {
                held_ = 0;
            } else if (!trimmed({&next, 1}).empty()) {
                failDamagedCells();
            }
        }
        held_ -= 8;
        return static_cast<char>(bits_ >> held_);
    }

    std::string_view text_;
    bool isRaw_;
    std::size_t bits_ = 0;
    unsigned held_ = 0;
};

std::string inflatedArray(ArrayBytes& input, std::size_t numberBytes, std::size_t bytes) {
    const std::uint64_t blocks = input.takeNumber(numberBytes);
    const std::uint64_t blockBytes = input.takeNumber(numberBytes);
    input.takeNumber(numberBytes); // The last block's size follows from the others.
    if (blockBytes == 0 || blocks != (bytes - 1) / blockBytes + 1) {
        failDamagedCells();
    }
    const std::string table = input.take(blocks * numberBytes);
    ArrayBytes sizes(table, true);
    std::string cells;
    while (cells.size() < bytes) {
        constexpr std::size_t kBestDeflation = 1032;
        const std::string block = input.take(sizes.takeNumber(numberBytes));
        const std::size_t start = cells.size();
        uLongf length = std::min(blockBytes, bytes - start);
        if (length > kBestDeflation * block.size()) {
            failDamagedCells();
        }
        cells.resize(start + length);
        if (uncompress(reinterpret_cast<Bytef*>(&cells[start]), &length,
                       reinterpret_cast<const Bytef*>(block.data()), block.size()) != Z_OK ||
            start + length != cells.size()) {
            failDamagedCells();
        }
    }
    return cells;
}

Storage storageOfArray(pugi::xml_node array) {
    const std::string_view type = array.attribute("type").value();
    const auto* const found = std::ranges::find(kVtkTypes, type);
    return found != kVtkTypes.end()
               ? static_cast<Storage>(found - kVtkTypes.begin())
               : throw InputError(fmt::format("its cells are {}, and not one of {}", inQuotes(type),
                                              fmt::join(kVtkTypes, ", ")));
}

Cells arrayFromWords(const char* text, Storage storage) {
    std::istringstream words(text);
    std::vector<double> numbers;
    for (double number = 0; words >> number;) {
        numbers.push_back(number);
    }
    return convertedCells(
        CellArray::packed(numbers.data(), Storage::F64, {std::ssize(numbers), 1, 1}), storage);
}

Index componentsOfArray(pugi::xml_node array) {
    return array.attribute("NumberOfComponents").as_int(1);
}

} // namespace

double realIn(std::string_view text, std::string_view what) {
    std::string_view digits = trimmed(text);
    digits.remove_prefix(digits.starts_with('+') ? 1 : 0);
    digits.remove_suffix(digits.ends_with('f') || digits.ends_with('F') ? 1 : 0);
    const std::optional<double> number = parseNumber<double>(digits);
    if (!number || !(std::abs(*number) <= std::numeric_limits<float>::max())) {
        throw InputError(fmt::format("{} must be a number that fits a float, not {}", what,
                                     inQuotes(trimmed(text))));
    }
    return std::isnormal(*number) ? *number : 0;
}

double realAttribute(pugi::xml_node node, const char* name) {
    return realIn(node.attribute(name).value(),
                  fmt::format("the {} of {}", name, inQuotes(node.name())));
}

VtkImage::VtkImage(const ByteSource& source, Index mostBytes) {
    std::string text = textOfVtkFile(source, mostBytes);
    const std::size_t tag = text.find("<AppendedData");
    const std::size_t mark = text.find('_', tag);
    if (mark != std::string::npos && text.find("raw", tag) < mark) {
        rawData_ = text.substr(mark + 1);
        text.resize(tag);
        text += "</VTKFile>";
    }
    if (std::ranges::count(text, '<') > kMostVtkTags) {
        throw InputError(fmt::format("it passes the limit of {} tags", formatCount(kMostVtkTags)));
    }
    const pugi::xml_parse_result result = document_.load_buffer(text.data(), text.size());
    if (!result && result.status != pugi::status_no_document_element) {
        const Index end = std::min<Index>(result.offset, std::ssize(text));
        throw InputError(fmt::format("its XML is damaged at line {}: {}",
                                     1 + std::count(text.begin(), text.begin() + end, '\n'),
                                     lowerCase(result.description())));
    }
    if (!root().child("UnstructuredGrid").empty()) {
        throw InputError("it is a mesh (UnstructuredGrid), and only grids can be imported");
    }
    if (root().child("ImageData").empty()) {
        throw InputError("it is not a VTK ImageData file");
    }
}

Triple VtkImage::size() const {
    const char* extent = root().child("ImageData").attribute("WholeExtent").value();
    std::istringstream words(extent);
    Triple size{};
    double cells = 1;
    for (Index& side : size) {
        int first = 0;
        int last = 0;
        if (!(words >> first >> last) || last < first) {
            throw InputError(fmt::format("the WholeExtent {} is not three ranges of 32-bit numbers",
                                         inQuotes(extent)));
        }
        side = Index{last} - first + 1;
        cells *= static_cast<double>(side);
    }
    if (cells > kMostVtkCells) {
        throw InputError(
            fmt::format("the WholeExtent {} passes the limit of 2^30 cells", inQuotes(extent)));
    }
    return size;
}

std::vector<pugi::xml_node> VtkImage::arrays() const {
    const auto found = pointData().children("DataArray");
    std::vector<pugi::xml_node> arrays(found.begin(), found.end());
    if (arrays.empty()) {
        throw InputError("it has no DataArray in its PointData");
    }
    for (const pugi::xml_node array : arrays) {
        if (std::strcmp(array.attribute("type").value(), arrays[0].attribute("type").value()) !=
                0 ||
            (arrays.size() > 1 && componentsOfArray(array) != 1)) {
            throw InputError("several arrays must have the same type, and one component each");
        }
    }
    return arrays;
}

Index VtkImage::componentCount() const {
    const Index count = std::ssize(arrays()) * componentsOfArray(arrays().front());
    if (count < 1 || count > kMostChemicals) {
        throw InputError(
            fmt::format("it has {} chemicals, and may have 1 to {}", count, kMostChemicals));
    }
    return count;
}

Storage VtkImage::storage() const {
    const std::string_view type = arrays().front().attribute("type").value();
    if (type != "Float32" && type != "Float64") {
        throw InputError("its cells must be Float32 or Float64, not " + inQuotes(type));
    }
    return type == "Float32" ? Storage::F32 : Storage::F64;
}

std::string VtkImage::decoded(pugi::xml_node array, Index bytes) const {
    const std::string_view format = array.attribute("format").value();
    if (format == "ascii") {
        return arrayFromWords(array.child_value(), storageOfArray(array));
    }
    if (std::string_view(root().attribute("byte_order").value()) == "BigEndian") {
        throw InputError("BigEndian cells cannot be imported");
    }
    std::string_view text = array.child_value();
    if (format == "appended") {
        text = root().child_value("AppendedData");
        text = rawData_ ? *rawData_ : text.substr(text.find('_') + 1);
        text.remove_prefix(
            std::min<std::size_t>(array.attribute("offset").as_ullong(), text.size()));
    }
    ArrayBytes input(text, format == "appended" && rawData_);
    const std::size_t numberBytes =
        std::string_view(root().attribute("header_type").value()) == "UInt64" ? 8 : 4;
    const std::string_view compressor = root().attribute("compressor").value();
    if (compressor.empty()) {
        return input.take(input.takeNumber(numberBytes));
    }
    if (compressor != "vtkZLibDataCompressor") {
        throw InputError(fmt::format("the compressor {} cannot be imported", inQuotes(compressor)));
    }
    return inflatedArray(input, numberBytes, bytes);
}

std::vector<Cells> VtkImage::cellsFromTop(pugi::xml_node array) const {
    const Index count = componentsOfArray(array);
    const Storage storage = storageOfArray(array);
    const Triple sides = size();
    const Index bytes = Box{{}, sides}.cells() * bytesOf(storage) * count;
    requireMemory("its saved state", 2 * static_cast<double>(bytes), availableHostMemory());
    const std::string source = decoded(array, bytes);
    if (std::ssize(source) != bytes) {
        failDamagedCells();
    }
    std::vector<Cells> components;
    for (Index component = 0; component < count; ++component) {
        CellArray cells =
            CellArray::packed(source.data() + component * bytesOf(storage), storage, sides);
        cells.stride = {count, count * sides[0], count * sides[0] * sides[1]};
        cells.first = cells.at({0, sides[1] - 1, 0});
        cells.stride[1] = -cells.stride[1];
        components.push_back(packCells(cells));
    }
    return components;
}

std::vector<Cells> VtkImage::cellsFromTop() const {
    requireMemory(
        "its saved state",
        2 * static_cast<double>(Box{{}, size()}.cells() * bytesOf(storage()) * componentCount()),
        availableHostMemory());
    std::vector<Cells> components;
    for (const pugi::xml_node array : arrays()) {
        std::ranges::move(cellsFromTop(array), std::back_inserter(components));
    }
    return components;
}

FieldArray VtkImage::arraysNamed(const std::vector<std::string>& names) const {
    struct Named {
        std::string name;
        pugi::xml_node array;
    };
    std::vector<Named> all;
    for (const pugi::xml_node array : pointData().children("DataArray")) {
        all.push_back({array.attribute("Name").value(), array});
    }
    const auto [width, height, depth] = size();
    FieldArray found{{std::ssize(names), depth, height, width}};
    for (const std::string& name : names) {
        const pugi::xml_node array =
            (all.size() == 1 && names.size() == 1 ? all.front() : itemNamed("array", name, all))
                .array;
        if (componentsOfArray(array) != 1 ||
            (!found.cells.empty() && storageOfArray(array) != found.storage)) {
            throw InputError("a field's arrays must have the same type, and one component each");
        }
        found.storage = storageOfArray(array);
        found.cells += cellsFromTop(array).front();
    }
    return found;
}

} // namespace tessera::ready
