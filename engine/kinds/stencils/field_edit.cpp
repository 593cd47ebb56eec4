#include "fields/host_cells.h"
#include "kinds/automata/editing/edit.h"

namespace tessera {

FieldEdit paintEdit(const FieldSchema& schema, const FieldView& view, const Shape& shape,
                    double value) {
    std::vector<Box> boxes;
    for (const Region& part : shape) {
        boxes.push_back(cellsUnder(schema, view, part));
    }
    const FieldPiece whole{suitedTo(schema, view).layer, cellsUnder(schema, view, boundsOf(shape))};
    const auto bytes = static_cast<Index>(boxes.capacity() * sizeof(Box));
    return {whole,
            [whole, value, boxes = std::move(boxes)](FieldSimulation& fields) {
                const Storage storage = fields.schema().layers[whole.layer].storage;
                const Cells ink =
                    convertedCells(CellArray::packed(&value, Storage::F64, {1, 1, 1}), storage);
                for (const Box& piece : piecesOf(whole.box)) {
                    Cells cells = fields.read({whole.layer, piece});
                    for (const Box& box : boxes) {
                        const Box part = box.within(piece).from(piece.first);
                        // With no strides, every cell is the same one.
                        CellArray source = CellArray::packed(ink.data(), storage, part.count);
                        source.stride = {};
                        copyCells(source,
                                  CellArray::packed(cells.data(), storage, piece.count).part(part));
                    }
                    fields.write({whole.layer, piece}, cells);
                }
            },
            bytes};
}

FieldEdit restartEdit() {
    return {.apply = [](FieldSimulation& fields) { fields.start({}); }};
}

} // namespace tessera
