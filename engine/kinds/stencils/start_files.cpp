#include "kinds/stencils/start_files.h"

#include "base/files.h"
#include "base/text.h"
#include "device/host/host_memory.h"
#include "fields/host_cells.h"
#include "kinds/stencils/ready/vtk_image.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace tessera {
namespace {

/// As NumPy would have it.
std::vector<Index> arrayShapeOf(const FieldShape& shape, Index layers) {
    std::vector<Index> sides(layers > 1 ? 1 : 0, layers);
    for (int axis = kAxes - 1; axis >= 0; --axis) {
        sides.insert(sides.end(), shape.has[axis] ? 1 : 0, shape.size[axis]);
    }
    return sides;
}

FieldArray stretched(const FieldArray& image, const std::vector<Index>& shape) {
    FieldArray result{shape, image.storage};
    const Index bytes = bytesOf(image.storage);
    const auto nearest = [&](Index position, int axis) {
        return (2 * position + 1) * image.shape[axis] / (2 * shape[axis]);
    };
    for (Index y = 0; y < shape[0]; ++y) {
        for (Index x = 0; x < shape[1]; ++x) {
            result.cells.append(image.cells,
                                (nearest(y, 0) * image.shape[1] + nearest(x, 1)) * bytes, bytes);
        }
    }
    return result;
}

FieldArray readVtkStart(const FieldSchema& schema, const std::vector<Index>& layers,
                        const std::string& path) {
    const ByteSource source = bytesOfFile(path, {});
    return naming(path, [&] {
        std::vector<std::string> names(layers.size());
        std::ranges::transform(layers, names.begin(),
                               [&](Index layer) { return schema.layers[layer].name; });
        // The text, its data and the cells are all held at once.
        FieldArray array = ready::VtkImage(source, static_cast<Index>(availableHostMemory() / 6))
                               .arraysNamed(names);
        // VTK always has three axes.
        const FieldShape& shape = schema.layers[layers.front()].shape;
        const std::array isWanted{layers.size() > 1, shape.has[2], shape.has[1], shape.has[0]};
        for (Index axis = kAxes; axis >= 0; --axis) {
            if (!isWanted.at(axis) && array.shape[axis] == 1) {
                array.shape.erase(array.shape.begin() + axis);
            }
        }
        return array;
    });
}

/// Empty if it does not fit.
Box boxOf(const StartFile& file, const FieldShape& shape) {
    Box box{.count = {1, 1, 1}};
    auto side = file.array.shape.rbegin();
    std::size_t given = 0;
    for (int axis = 0; axis < kAxes; ++axis) {
        if (shape.has.at(axis)) {
            box.count.at(axis) = *side++;
            box.first.at(axis) = file.corner ? file.corner->at(given++)
                                             : (shape.size.at(axis) - box.count.at(axis)) / 2;
        }
    }
    return box.within(shape.box()) == box ? box : Box{};
}

} // namespace

StartFile readStart(const FieldSchema& schema, const std::vector<Index>& layers,
                    const std::string& text) {
    StartFile file{text};
    if (const std::size_t mark = text.find_last_not_of("0123456789,");
        mark < text.size() - 1 && text[mark] == '@') {
        file.path.resize(mark);
        file.corner.emplace();
        for (std::string_view rest = std::string_view(text).substr(mark + 1); !rest.empty();) {
            file.corner->push_back(
                std::min(parseNumber<Index>(takeWord(rest, ",")).value_or(kCoordinateLimit),
                         kCoordinateLimit));
        }
    }
    file.array = hasExtension(file.path, ".vti") ? readVtkStart(schema, layers, file.path)
                                                 : readFieldFile(file.path);
    return file;
}

GivenLayers fittedTo(const FieldSchema& schema, const std::vector<Index>& layers, StartFile file) {
    return naming(file.path, [&] {
        schema.requireStored(layers.front());
        FieldArray& array = file.array;
        const Layer& first = schema.layers[layers.front()];
        const std::vector<Index> wanted = arrayShapeOf(first.shape, std::ssize(layers));
        if (const Index axes = std::ranges::count(first.shape.has, true);
            file.corner && std::ssize(*file.corner) != axes) {
            throw InputError(
                fmt::format("expected {} after the @", formatCount(axes, "coordinate")));
        }
        if (array.isImage && wanted.size() == 2 && array.shape != wanted && !file.corner) {
            requireMemory("stretching it", static_cast<double>(first.shape.cells()) * 16,
                          availableHostMemory());
            array = stretched(array, wanted);
        }
        const bool isAlike = array.shape.size() == wanted.size() &&
                             (layers.size() == 1 || array.shape.front() == wanted.front());
        const Box box = isAlike ? boxOf(file, first.shape) : Box{};
        if (box.cells() == 0) {
            throw InputError(fmt::format(
                "its shape is ({}), and that of {} is ({}){}", fmt::join(array.shape, ", "),
                layers.size() > 1 ? first.field() : first.name, fmt::join(wanted, ", "),
                file.corner ? ": it does not fit at that corner" : ""));
        }
        GivenLayers given;
        const char* next = array.cells.data();
        for (const Index layer : layers) {
            given[layer] = {box, convertedCells(CellArray::packed(next, array.storage, box.count),
                                                first.storage)};
            next += box.cells() * bytesOf(array.storage);
        }
        return given;
    });
}

void writeGiven(const GivenLayers& given, Index layer, FieldSimulation& fields) {
    if (const auto found = given.find(layer); found != given.end()) {
        const auto& [box, cells] = found->second;
        fields.writeArray(
            layer, box.first,
            CellArray::packed(cells.data(), fields.schema().layers[layer].storage, box.count));
    }
}

Index bytesIn(const GivenLayers& given) {
    Index bytes = 0;
    for (const auto& [layer, own] : given) {
        bytes += std::ssize(own.cells);
    }
    return bytes;
}

} // namespace tessera
