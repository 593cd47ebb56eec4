#include "formats/field_writers.h"

#include "core/files.h"

#include <fmt/format.h>

namespace tessera {

void saveNpy(const std::filesystem::path& path, const stencil::StencilSimulation& simulation,
             const stencil::Field& field) {
    constexpr std::array kTypes{"|u1", "<i4", "<i8", "<f4", "<f8"};
    constexpr std::string_view kMagic("\x93NUMPY\x01\x00", 8);
    constexpr std::size_t kAlignment = 64;
    std::string shape = field.firstElement ? fmt::format("{}, ", field.elements) : "";
    for (int axis = stencil::kAxes - 1; axis >= 0; --axis) {
        shape += field.shape.has.at(axis) ? fmt::format("{}, ", field.shape.size.at(axis)) : "";
    }
    std::string header = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}), }}",
                                     kTypes.at(static_cast<std::size_t>(field.storage)), shape);
    header.append(kAlignment - (kMagic.size() + 2 + header.size()) % kAlignment, ' ');
    header.back() = '\n';

    AtomicFile file(path);
    file.write(std::string(kMagic) + static_cast<char>(header.size() % 256) +
               static_cast<char>(header.size() / 256) + header);
    for (Index element = 0; element < field.elements; ++element) {
        file.write(simulation.read(field.firstComponent + element));
    }
    file.commit();
}

void saveVti(const std::filesystem::path& path, const stencil::StencilSimulation& simulation,
             std::span<const stencil::Field> fields) {
    constexpr std::array kTypes{"UInt8", "Int32", "Int64", "Float32", "Float64"};
    std::vector<Index> components;
    std::string arrays;
    Index offset = 0;
    for (const stencil::Field& field : fields) {
        for (Index element = 0; element < field.elements; ++element) {
            components.push_back(field.firstComponent + element);
            // A name has only letters, digits and parentheses.
            arrays +=
                fmt::format(R"(<DataArray type="{}" Name="{}" format="appended" offset="{}"/>)"
                            "\n",
                            kTypes.at(static_cast<std::size_t>(field.storage)),
                            simulation.program().nameOfComponent(components.back()), offset);
            offset += Index{sizeof(std::uint64_t)} + field.shape.cells() * bytesOf(field.storage);
        }
    }
    const auto [width, height, depth] = fields.front().shape.size;
    AtomicFile file(path);
    file.write(fmt::format(R"(<?xml version="1.0"?>
<VTKFile type="ImageData" version="1.0" byte_order="LittleEndian" header_type="UInt64">
<ImageData WholeExtent="0 {0} 0 {1} 0 {2}" Origin="0 0 0" Spacing="1 1 1">
<Piece Extent="0 {0} 0 {1} 0 {2}">
<PointData>
{3}</PointData>
</Piece>
</ImageData>
<AppendedData encoding="raw">
_)",
                           width - 1, height - 1, depth - 1, arrays));
    for (const Index component : components) {
        const stencil::Cells cells = simulation.read(component);
        const std::uint64_t bytes = cells.size();
        file.write({reinterpret_cast<const char*>(&bytes), sizeof bytes});
        file.write(cells);
    }
    file.write("\n</AppendedData>\n</VTKFile>\n");
    file.commit();
}

} // namespace tessera
