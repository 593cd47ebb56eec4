#include "kinds/automata/editing/edit.h"

#include <bit>

namespace tessera {
namespace {

/// The first column of the run of equal cells that holds this one.
Index runStart(const Bitmap& cells, Point cell) {
    const Index left = cells.region().left;
    const State state = cells.get(cell);
    for (Index word = wordOf(cell.x); word >= wordOf(left); --word) {
        const CellWord others =
            cells.cellsOtherThan(word, cell.y, state) & columnMask(word, left, cell.x);
        if (others != 0) {
            return (word + 1) * kWordCells - std::countl_zero(others);
        }
    }
    return left;
}

} // namespace

Region floodFill(Bitmap& cells, Point start, State state) {
    const State old = cells.get(start);
    Region filled;
    std::vector<Point> seeds{start};
    while (old != state && !seeds.empty()) {
        const Point seed = seeds.back();
        seeds.pop_back();
        if (!cells.region().contains(seed) || cells.get(seed) != old) {
            continue;
        }
        const Region run{runStart(cells, seed), seed.y, cells.findOtherThan(seed, old), seed.y + 1};
        cells.fill(run, state);
        filled = filled.united(run);
        for (const Index y : {seed.y - 1, seed.y + 1}) {
            for (Index x = cells.find({run.left, y}, old); x < run.right;) {
                seeds.push_back({x, y});
                x = cells.find({cells.findOtherThan({x, y}, old), y}, old);
            }
        }
    }
    return filled;
}

} // namespace tessera
