#include "kinds/stencils/field_simulation.h"

#include "base/errors.h"
#include "fields/host_cells.h"

#include "fields/cell_tools.h"
#include <cstring>

namespace tessera {

std::vector<Box> piecesOf(const Box& box) {
    Triple most{};
    Index room = Index{1} << 20;
    for (int axis = 0; axis < kAxes; ++axis) {
        most[axis] = std::clamp<Index>(box.count[axis], 1, room);
        room /= most[axis];
    }
    std::vector<Box> pieces;
    for (Index z = box.first[2]; z < box.end(2); z += most[2]) {
        for (Index y = box.first[1]; y < box.end(1); y += most[1]) {
            for (Index x = box.first[0]; x < box.end(0); x += most[0]) {
                pieces.push_back(Box{{x, y, z}, most}.within(box));
            }
        }
    }
    return pieces;
}

FieldSimulation::FieldSimulation(std::shared_ptr<const FieldSchema> schema,
                                 const Execution& execution)
    : Simulation(execution), schema_(std::move(schema)), settings_(schema_->defaultSettings()) {}

void FieldSimulation::writeArray(Index layer, const Triple& first, const CellArray& cells) {
    for (const Box& piece : piecesOf(Box{first, cells.size})) {
        write({layer, piece},
              convertedCells(cells.part(piece.from(first)), schema_->layers[layer].storage));
    }
}

double FieldSimulation::valueAt(Index layer, const Triple& cell) const {
    const Cells cells = read({layer, {cell, {1, 1, 1}}});
    return CellArray::packed(cells.data(), schema_->layers[layer].storage, {1, 1, 1}).value({});
}

std::uint64_t FieldSimulation::checksum() const {
    std::uint64_t sum = 0;
    for (Index layer = 0; layer < std::ssize(schema_->layers); ++layer) {
        sum += survey(layer, true).checksum;
    }
    return sum;
}

ValueRange FieldSimulation::rangeFor(const FieldView& view) const {
    return view.range ? *view.range : rangeShowing(survey(view.layer, false), view.colours);
}

void FieldSimulation::sample(const Viewport& viewport, Residence residence,
                             Samples& samples) const {
    samples.viewport = viewport;
    const FieldView view = samples.viewport.field = suitedTo(*schema_, viewport.field);
    const ValueRange range = rangeFor(view);
    samples.holdsStates = true;
    samples.range = range;
    paint(view.layer, projectionOf(*schema_, samples.viewport, range), residence, samples);
}

const std::vector<FieldPiece>& FieldSimulation::pieces() const {
    if (pieces_.empty()) {
        for (Index layer = 0; layer < std::ssize(schema_->layers); ++layer) {
            for (const Box& box : piecesOf(schema_->layers[layer].shape.box())) {
                pieces_.push_back({layer, box});
            }
        }
    }
    return pieces_;
}

Chunk FieldSimulation::saveChunk(Index index) const {
    const Cells cells = read(pieces().at(index));
    Chunk chunk(ceilDiv(std::ssize(cells), sizeof(std::uint64_t)));
    std::memcpy(chunk.data(), cells.data(), cells.size());
    return chunk;
}

void FieldSimulation::restoreChunk(Index index, const Chunk& chunk) {
    const FieldPiece& piece = pieces().at(index);
    const Index bytes = piece.box.cells() * bytesOf(schema_->layers[piece.layer].storage);
    if (std::ssize(chunk) != ceilDiv(bytes, sizeof(std::uint64_t))) {
        throw Error("the saved state belongs to another model");
    }
    write(piece, Cells(reinterpret_cast<const char*>(chunk.data()), bytes));
}

void inheritLayer(const FieldSimulation& from, FieldSimulation& to, Index layer) {
    const Layer& wanted = to.schema().layers[layer];
    const std::vector<Layer>& layers = from.schema().layers;
    const auto old = std::ranges::find(layers, wanted.name, &Layer::name);
    if (old == layers.end()) {
        return;
    }
    for (const Box& box : piecesOf(wanted.shape.box().within(old->shape.box()))) {
        const Cells cells = from.read({old - layers.begin(), box});
        if (old->storage == wanted.storage) {
            to.write({layer, box}, cells);
        } else {
            to.writeArray(layer, box.first,
                          CellArray::packed(cells.data(), old->storage, box.count));
        }
    }
}

} // namespace tessera
