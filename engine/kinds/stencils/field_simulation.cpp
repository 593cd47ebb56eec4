#include "kinds/stencils/field_simulation.h"

#include "fields/host_cells.h"

#include <cmath>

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
    return numbersIn({layer, {cell, {1, 1, 1}}}).front();
}

std::uint64_t FieldSimulation::checksum() const {
    std::uint64_t sum = 0;
    for (Index layer = 0; layer < std::ssize(schema_->layers); ++layer) {
        sum += schema_->layers[layer].isStored() ? survey(layer, true).checksum : 0;
    }
    return sum;
}

std::vector<double> FieldSimulation::numbersIn(const FieldPiece& piece) const {
    refresh(piece.layer);
    const Cells cells = read(piece);
    const auto array = CellArray::packed(cells.data(), schema_->layers[piece.layer].storage,
                                         {piece.box.cells(), 1, 1});
    std::vector<double> numbers(array.cells());
    for (Index cell = 0; cell < array.cells(); ++cell) {
        numbers[cell] = array.value({cell, 0, 0});
    }
    return numbers;
}

Summary FieldSimulation::summary() const {
    Summary summary{.values = values(), .time = time()};
    for (const Layer& layer : schema_->namedLayers()) {
        summary.shapes.emplace_back(layer.shape.size.begin(),
                                    layer.shape.size.begin() + schema_->dimensions);
    }
    return summary;
}

std::vector<FieldPiece> piecesOf(const FieldSchema& schema) {
    std::vector<FieldPiece> pieces;
    for (Index layer = 0; layer < std::ssize(schema.layers); ++layer) {
        for (const Box& box :
             piecesOf(schema.layers[layer].isStored() ? schema.layers[layer].shape.box() : Box{})) {
            pieces.push_back({layer, box});
        }
    }
    return pieces;
}

std::vector<Index> placeOf(const FieldPiece& piece) {
    const auto& [first, count, spacing] = piece.box;
    return {piece.layer, first[0], first[1], first[2], count[0], count[1], count[2]};
}

void FieldSimulation::save(const RecordSink& sink) const {
    for (const FieldPiece& piece : piecesOf(*schema_)) {
        sink({Record::Type::Numbers, placeOf(piece), read(piece)});
    }
    if (schema_->hasTime) {
        sink({Record::Type::Numbers, ModelTime::place(), rawBytesOf(std::span(&time_, 1))});
    }
}

void FieldSimulation::restore(const Record& record) {
    const std::vector<Index>& place = record.place;
    if (place == ModelTime::place()) {
        const std::vector<double> numbers = itemsIn<double>(record.bytes);
        requireUndamaged(numbers.size() == 4 && std::ranges::all_of(numbers, [](double number) {
                             return number >= 0 && std::isfinite(number);
                         }));
        time_ = {numbers[0], numbers[1], numbers[2], numbers[3]};
        return;
    }
    const Box box{{place.at(1), place.at(2), place.at(3)}, {place.at(4), place.at(5), place.at(6)}};
    const Layer& layer = schema_->layers.at(place.front());
    requireUndamaged(box.within(layer.shape.box()) == box &&
                     box.cells() * bytesOf(layer.storage) == std::ssize(record.bytes));
    write({place.front(), box}, record.bytes);
}

void inheritLayer(const FieldSimulation& from, FieldSimulation& to, Index layer) {
    const Layer& wanted = to.schema().layers[layer];
    const std::vector<Layer>& layers = from.schema().layers;
    const auto old = std::ranges::find(layers, wanted.name, &Layer::name);
    if (old == layers.end() || !old->isStored()) {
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
