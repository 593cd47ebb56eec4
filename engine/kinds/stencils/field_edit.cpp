#include "kinds/stencils/field_edit.h"

#include "device/host/host_memory.h"
#include "fields/host_cells.h"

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

void paintBoxes(FieldSimulation& fields, const FieldPiece& whole, const std::vector<Box>& boxes,
                double value) {
    const Storage storage = fields.schema().layers[whole.layer].storage;
    const Cells ink = convertedCells(CellArray::packed(&value, Storage::F64, {1, 1, 1}), storage);
    for (const Box& piece : piecesOf(whole.box)) {
        Cells cells = fields.read({whole.layer, piece});
        for (const Box& box : boxes) {
            const Box part = box.within(piece).from(piece.first);
            // With no strides, every cell is the same one.
            CellArray source = CellArray::packed(ink.data(), storage, part.count);
            source.stride = {};
            copyCells(source, CellArray::packed(cells.data(), storage, piece.count).part(part));
        }
        fields.write({whole.layer, piece}, cells);
    }
}

} // namespace

Edit paintEdit(const FieldSchema& schema, const FieldView& view, const Shape& shape, double value) {
    std::vector<Box> boxes;
    for (const Region& part : shape) {
        boxes.push_back(cellsUnder(schema, view, part));
    }
    const FieldPiece whole{suitedTo(schema, view).layer, cellsUnder(schema, view, boundsOf(shape))};
    schema.requireStored(whole.layer);
    const auto bytes = static_cast<Index>(boxes.capacity() * sizeof(Box));
    const auto apply = [whole, value, boxes = std::move(boxes)](Simulation& simulation) {
        auto& fields = simulation.expect<FieldSimulation>();
        const auto change = [&] { paintBoxes(fields, whole, boxes, value); };
        if (static_cast<double>(whole.box.cells()) > kMostCellsKept) {
            change();
            return Edit::Outcome{};
        }
        return applyReversibly(
            change, [&] { return fields.read(whole); },
            [whole](Simulation& changed, const Cells& old) {
                changed.expect<FieldSimulation>().write(whole, old);
            },
            whole.box.cells() * bytesOf(fields.schema().layers[whole.layer].storage));
    };
    return {apply, bytes};
}

Edit restartEdit() {
    return {[](Simulation& simulation) {
        simulation.expect<FieldSimulation>().restart();
        return Edit::Outcome{};
    }};
}

Edit fileEdit(const FieldSchema& schema, const std::vector<Index>& layers,
              const std::filesystem::path& path) {
    const auto given = std::make_shared<const GivenLayers>(
        fittedTo(schema, layers, readFieldFile(path), path.string()));
    const auto apply = [given](Simulation& simulation) {
        for (const auto& [layer, cells] : *given) {
            writeGiven(*given, layer, simulation.expect<FieldSimulation>());
        }
        return Edit::Outcome{};
    };
    return {apply, bytesIn(*given)};
}

GivenLayers fittedTo(const FieldSchema& schema, const std::vector<Index>& layers, FieldArray array,
                     const std::string& name) try {
    schema.requireStored(layers.front());
    const Layer& first = schema.layers[layers.front()];
    const std::vector<Index> wanted = arrayShapeOf(first.shape, std::ssize(layers));
    if (array.isImage && wanted.size() == 2 && array.shape != wanted) {
        requireMemory("stretching it", static_cast<double>(first.shape.cells()) * 16,
                      availableHostMemory());
        array = stretched(array, wanted);
    }
    if (array.shape != wanted) {
        throw InputError(
            fmt::format("its shape is ({}), and that of {} is ({})", fmt::join(array.shape, ", "),
                        layers.size() > 1 ? first.field() : first.name, fmt::join(wanted, ", ")));
    }
    GivenLayers given;
    const char* next = array.cells.data();
    for (const Index layer : layers) {
        given[layer] =
            convertedCells(CellArray::packed(next, array.storage, first.shape.size), first.storage);
        next += first.shape.cells() * bytesOf(array.storage);
    }
    return given;
} catch (const InputError& error) {
    throw InputError(name + ": " + error.what());
}

void writeGiven(const GivenLayers& given, Index layer, FieldSimulation& fields) {
    if (const auto found = given.find(layer); found != given.end()) {
        const Layer& known = fields.schema().layers[layer];
        fields.writeArray(layer, {},
                          CellArray::packed(found->second.data(), known.storage, known.shape.size));
    }
}

Index bytesIn(const GivenLayers& given) {
    Index bytes = 0;
    for (const auto& [layer, cells] : given) {
        bytes += std::ssize(cells);
    }
    return bytes;
}

} // namespace tessera
