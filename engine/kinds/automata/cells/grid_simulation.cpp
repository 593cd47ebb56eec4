#include "kinds/automata/cells/grid_simulation.h"

#include "base/errors.h"

namespace tessera {

namespace {

constexpr const char* kOtherGrid = "the saved state belongs to another grid";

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

void GridSimulation::setExtent(const Region& extent) {
    grid_.extent = extent;
    pieces_.clear();
}

const std::vector<Region>& GridSimulation::pieces() const {
    if (pieces_.empty()) {
        pieces_ = piecesOf(extent());
    }
    return pieces_;
}

// The first chunk is the extent, and the rest are its pieces.

Index GridSimulation::chunkCount() const {
    return 1 + std::ssize(pieces());
}

Chunk GridSimulation::saveChunk(Index index) const {
    if (index == 0) {
        const std::array sides{extent().left, extent().top, extent().right, extent().bottom};
        return {sides.begin(), sides.end()};
    }
    const Bitmap cells = read(pieces().at(static_cast<std::size_t>(index - 1)));
    return {cells.words().begin(), cells.words().end()};
}

void GridSimulation::restoreChunk(Index index, const Chunk& chunk) {
    if (index == 0) {
        const std::vector<Index> sides(chunk.begin(), chunk.end());
        prepareToRestore({sides.at(0), sides.at(1), sides.at(2), sides.at(3)});
        return;
    }
    Bitmap cells(pieces().at(static_cast<std::size_t>(index - 1)), planesFor(stateCount_));
    if (chunk.size() != cells.words().size()) {
        throw Error(kOtherGrid);
    }
    std::copy(chunk.begin(), chunk.end(), cells.words().begin());
    writeCells(cells);
}

void GridSimulation::prepareToRestore(const Region& saved) {
    if (saved != extent()) {
        throw Error(kOtherGrid);
    }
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
