#pragma once

#include "kinds/automata/cells/grid_simulation.h"

namespace tessera {

/// One generation of a pattern as a list of cells, whose cost follows the population.
struct Phase {
    struct Cell {
        Index y;
        Index x;
        State state;

        auto operator<=>(const Cell&) const = default;
    };

    /// In no order.
    std::vector<Cell> cells;
    Region bounds;

    /// With `onlyOdd`, the odd states count as state 1 and the others as dead, as History has it.
    static Phase of(const GridSimulation& grid, bool onlyOdd);

    /// The same for equal shapes, wherever they lie.
    std::uint64_t shapeHash() const;
};

} // namespace tessera
