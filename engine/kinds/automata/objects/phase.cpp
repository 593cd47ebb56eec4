#include "kinds/automata/objects/phase.h"

#include <bit>

namespace tessera {

Phase Phase::of(const GridSimulation& grid, bool onlyOdd) {
    Phase phase;
    for (const Region& piece : grid.occupied()) {
        const Bitmap cells = grid.read(piece);
        for (Index y = piece.top; y < piece.bottom; ++y) {
            for (Index word = wordOf(piece.left); word <= wordOf(piece.right - 1); ++word) {
                CellWord live = onlyOdd ? cells.word(word, y, 0) : cells.cellsOtherThan(word, y);
                for (; live != 0; live &= live - 1) {
                    const Point cell{word * kWordCells + std::countr_zero(live), y};
                    phase.cells.push_back(
                        {y, cell.x, onlyOdd || cells.planes() == 1 ? State{1} : cells.get(cell)});
                    phase.bounds = phase.bounds.united(Region::at(cell, {1, 1}));
                }
            }
        }
    }
    return phase;
}

std::uint64_t Phase::shapeHash() const {
    std::uint64_t hash = 0;
    for (const auto& [y, x, state] : cells) {
        hash += hashPosition(scramble(state), x - bounds.left, y - bounds.top);
    }
    return hash;
}

} // namespace tessera
