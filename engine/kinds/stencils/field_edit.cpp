#include "kinds/stencils/field_edit.h"

#include "fields/host_cells.h"
#include "kinds/stencils/start_files.h"

namespace tessera {
namespace {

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
        fittedTo(schema, layers, readStart(schema, layers, path.string())));
    const auto apply = [given](Simulation& simulation) {
        for (const auto& [layer, cells] : *given) {
            writeGiven(*given, layer, simulation.expect<FieldSimulation>());
        }
        return Edit::Outcome{};
    };
    return {apply, bytesIn(*given)};
}

} // namespace tessera
