#include "kinds/stencils/field_writers.h"

#include "base/text.h"
#include "fields/field_files.h"
#include "fields/host_cells.h"
#include "kinds/stencils/ready/vtk_image.h"

#include <fmt/format.h>

namespace tessera {

namespace {

void writePiece(AtomicFile& file, const FieldSimulation& simulation, const FieldPiece& piece,
                Storage storage, bool isUpwards) {
    const Cells cells = simulation.read(piece);
    auto array = CellArray::packed(cells.data(), simulation.schema().layers[piece.layer].storage,
                                   piece.box.count);
    if (isUpwards) {
        array.first = array.at({0, array.size[1] - 1, 0});
        array.stride[1] = -array.stride[1];
    }
    file.write(storage == array.storage ? packCells(array) : convertedCells(array, storage));
}

/// `isUpwards` puts each slice's bottom row first.
void writeLayer(AtomicFile& file, const FieldSimulation& simulation, Index layer, Storage storage,
                bool isUpwards = false) {
    simulation.refresh(layer);
    const Box whole = simulation.schema().layers[layer].shape.box();
    for (Box box : piecesOf(whole)) {
        box.first[1] = isUpwards ? whole.count[1] - box.end(1) : box.first[1];
        writePiece(file, simulation, {layer, box}, storage, isUpwards);
    }
}

Layer asVtkHasIt(Layer layer) {
    layer.storage = layer.storage == Storage::F16 ? Storage::F32 : layer.storage;
    return layer;
}

} // namespace

void saveNpy(const std::filesystem::path& path, const FieldSimulation& simulation,
             std::span<const Index> layers) {
    const Layer& field = simulation.schema().layers[layers.front()];
    constexpr std::array kTypes{"|u1", "<i4", "<i8", "<f4", "<f8", "<f2"};
    std::vector<Index> shape(layers.size() > 1 ? 1 : 0, std::ssize(layers));
    for (int axis = kAxes - 1; axis >= 0; --axis) {
        if (field.shape.has.at(axis)) {
            shape.push_back(field.shape.size.at(axis));
        }
    }
    AtomicFile file(path);
    file.write(npyHeader(kTypes.at(static_cast<std::size_t>(field.storage)), shape));
    for (const Index layer : layers) {
        writeLayer(file, simulation, layer, field.storage);
    }
    file.commit();
}

void saveVti(const std::filesystem::path& path, const FieldSimulation& simulation,
             std::span<const Index> layers) {

    std::vector<Layer> all = simulation.schema().layers;
    std::ranges::transform(all, all.begin(), asVtkHasIt);
    std::string arrays;
    Index offset = 0;
    for (const Index layer : layers) {
        // A name has only letters, digits and parentheses.
        arrays += fmt::format(R"(<DataArray type="{}" Name="{}" format="appended" offset="{}"/>)"
                              "\n",
                              ready::kVtkTypes.at(static_cast<std::size_t>(all[layer].storage)),
                              all[layer].name, offset);
        offset += Index{sizeof(std::uint64_t)} + all[layer].bytes();
    }
    const auto [width, height, depth] = all[layers.front()].shape.size;
    const std::array<double, kAxes> sides = simulation.cellSides();
    std::array<double, kAxes> origin{};
    for (int axis = 0; axis < kAxes; ++axis) {
        origin.at(axis) = simulation.firstPosition(layers.front(), axis);
    }
    AtomicFile file(path);
    file.write(fmt::format(R"(<?xml version="1.0"?>
<VTKFile type="ImageData" version="1.0" byte_order="LittleEndian" header_type="UInt64">
<ImageData WholeExtent="0 {0} 0 {1} 0 {2}" Origin="{4}" Spacing="{5}">
<FieldData>
<DataArray type="Float64" Name="TimeValue" NumberOfTuples="1" format="ascii">{6}</DataArray>
</FieldData>
<Piece Extent="0 {0} 0 {1} 0 {2}">
<PointData>
{3}</PointData>
</Piece>
</ImageData>
<AppendedData encoding="raw">
_)",
                           width - 1, height - 1, depth - 1, arrays, fmt::join(origin, " "),
                           fmt::join(sides, " "),
                           simulation.time().value_or(simulation.generation().nearestDouble())));
    for (const Index layer : layers) {
        const Index bytes = all[layer].bytes();
        file.write({reinterpret_cast<const char*>(&bytes), sizeof bytes});
        writeLayer(file, simulation, layer, all[layer].storage, true);
    }
    file.write("\n</AppendedData>\n</VTKFile>\n");
    file.commit();
}

void exportFields(const std::filesystem::path& path, const FieldSimulation& simulation, Index shown,
                  std::vector<Index> named) {
    const bool asNpy = lowerCase(path.extension().string()) == ".npy";
    const std::span<const Layer> all = simulation.schema().namedLayers();
    const bool chosen = !named.empty();
    for (Index layer = 0; layer < std::ssize(all) && !chosen; ++layer) {
        if (asNpy ? all[layer].field() == all[shown].field()
                  : all[layer].shape == all[shown].shape) {
            named.push_back(layer);
        }
    }
    (asNpy ? saveNpy : saveVti)(path, simulation, named);
}

} // namespace tessera
