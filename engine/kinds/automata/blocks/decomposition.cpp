#include "kinds/automata/blocks/decomposition.h"

#include "base/cell_words.h"
#include "base/errors.h"
#include "base/text.h"

#include <fmt/format.h>

#include <cmath>

namespace tessera {

void requireCuttable(const Grid& grid) {
    if (grid.joinsEdges() && !grid.isPlainTorus()) {
        throw InputError(
            fmt::format("a {} grid cannot be cut into blocks: only a plane, an open grid or a "
                        "torus with no shift can",
                        grid.edges == Edges::Torus ? "shifted torus" : nameOf(grid.edges)));
    }
}

Grid partOf(Grid grid, const Region& extent) {
    grid.extent = extent;
    grid.edges = grid.edges == Edges::Open ? Edges::Plane : grid.edges;
    grid.endless = Axis::None;
    return grid;
}

Decomposition::Decomposition(const Grid& grid, const Cutting& cutting, int ranks, Index radius)
    : Partition({.whole = boxOf(grid.extent),
                 .wraps = {grid.joinsEdges(), grid.joinsEdges()},
                 .columnUnit = kWordCells,
                 .thinnest = radius},
                cutting, ranks),
      grid_(grid) {
    if (ranks > 1) {
        requireCuttable(grid);
    }
    if (holders().size() > 1 && thinnest() < radius) {
        throw InputError(fmt::format(
            "a {} grid is too small for {} across and {} down: each needs {}, and columns are cut "
            "only at multiples of 64",
            formatSize(grid.extent.size()), formatCount(counts()[0], "rank"), counts()[1],
            formatCount(radius, "row")));
    }
}

Index Decomposition::thinnest() const {
    const auto along = [&](int axis) {
        return counts()[axis] > 1 ? leastThickness(axis) : kCoordinateLimit;
    };
    return holders().size() > 1 ? std::min(along(0), along(1)) : 0;
}

Index Decomposition::meanThickness() const {
    return counts()[0] == 1 && counts()[1] > 1 ? grid_.extent.height() / counts()[1] : thinnest();
}

std::vector<Decomposition::Beside> Decomposition::neighboursOf(int rank) const {
    std::vector<Beside> neighbours;
    for (const Index down : {-1, 0, 1}) {
        for (const Index across : {-1, 0, 1}) {
            if (const auto other = neighbourOf(rank, {across, down, 0});
                other && (across != 0 || down != 0)) {
                neighbours.push_back(
                    {other->rank, {across, down}, {other->offset[0], other->offset[1]}});
            }
        }
    }
    return neighbours;
}

} // namespace tessera
