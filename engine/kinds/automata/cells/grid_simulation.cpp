#include "kinds/automata/cells/grid_simulation.h"

namespace tessera {

namespace {

std::vector<Index> placeOf(const Region& region) {
    return {region.left, region.top, region.right, region.bottom};
}

Region regionAt(const Record& record) {
    requireUndamaged(record.place.size() == 4);
    return {record.place[0], record.place[1], record.place[2], record.place[3]};
}

} // namespace

void GridSimulation::write(const Bitmap& cells) {
    if (1 << cells.planes() > stateCount_) {
        writeCells(cells.limitedTo(static_cast<State>(stateCount_ - 1)));
    } else {
        writeCells(cells);
    }
}

void GridSimulation::fill(const Region& region, Soup soup) {
    soup.highestState = std::clamp(soup.highestState, 1, stateCount_ - 1);
    fillCells(region, soup);
}

CellBuffer GridSimulation::makeBuffer(Index words, Residence /*residence*/) const {
    const int planes = planesFor(stateCount_);
    const auto memory = std::make_shared<std::vector<CellWord>>(planes * words);
    return {planes, {memory, memory->data()}};
}

void GridSimulation::pack(const CellTarget& cells) const {
    std::ranges::copy(read(cells.region).words(), cells.words);
}

void GridSimulation::unpack(const CellSource& cells, Point offset) {
    Bitmap moved(cells.region.moved(offset).intersected(extent()), cells.planes);
    moved.update(moved.region(), [&](CellWord, Index word, Index y, int plane) {
        return cells.cellsFrom(Point{word * kWordCells, y} - offset, plane);
    });
    writeCells(moved);
}

Summary GridSimulation::summary() const {
    const Census counted = census();
    return {.values = {{"population", counted.population}},
            .content = counted.bounds,
            .checksum = counted.checksum,
            .sides = {extent().width(), extent().height()}};
}

Sight GridSimulation::sightAt(const FieldView& /*view*/, std::optional<Point> point) const {
    return point ? Sight{.value = read(Region::at(*point, {1, 1})).get(*point)} : Sight{};
}

void GridSimulation::save(const RecordSink& sink) const {
    const Region live = census().bounds;
    sink({Record::Type::Bounds, placeOf(live)});
    saveCells(live, stateCount_, std::bind_front(&GridSimulation::read, this), sink);
}

void GridSimulation::restore(const Record& record) {
    if (record.type == Record::Type::Bounds) {
        reserve(regionAt(record));
    } else {
        writeCells(cellsOf(record, stateCount_, bounds()));
    }
}

void saveCells(const Region& box, int states, const std::function<Bitmap(const Region&)>& read,
               const RecordSink& sink) {
    for (const Region& piece : piecesOf(box)) {
        Bitmap cells = read(piece);
        if (std::ranges::any_of(cells.words(), std::identity())) {
            cells.addPlanes(planesFor(states));
            sink({Record::Type::Bits, placeOf(piece), rawBytesOf(cells.words())});
        }
    }
}

Bitmap cellsOf(const Record& record, int states, const Region& bounds) {
    const Region region = regionAt(record);
    requireUndamaged(!region.empty() && bounds.contains(region) &&
                     stateBytes(region, states) == static_cast<double>(record.bytes.size()));
    Bitmap cells(region, planesFor(states));
    record.bytes.copy(reinterpret_cast<char*>(cells.words().data()), record.bytes.size());
    return cells;
}

Index wordsToCopy(const Region& region) {
    // A piece that starts within a word touches one more.
    return std::min(wordsIn(region), kPieceWords + 1);
}

void copyCells(const GridSimulation& from, const Region& region, const CellBuffer& through,
               GridSimulation& to, Point offset) {
    for (const Region& piece : piecesOf(region)) {
        from.pack(through.target(piece));
        if (!through.onDevice) {
            from.awaitTransfers();
        }
        to.unpack(through.source(piece), offset);
        if (!through.onDevice) {
            to.awaitTransfers();
        }
    }
}

} // namespace tessera
