#pragma once

#include "kinds/automata/cells/grid.h"

namespace tessera {

/// Cuts a grid into patches, the pieces that are stepped or skipped as one, in reading order.
struct PatchLattice {
    /// The grid, widened on the left to where a kernel can start.
    Region area;
    Size patchSize;

    constexpr Index columns() const { return ceilDiv(area.width(), patchSize.width); }
    constexpr Index rows() const { return ceilDiv(area.height(), patchSize.height); }
    constexpr Index count() const { return columns() * rows(); }
    /// Those on the right and at the bottom are cut short.
    constexpr Region patch(Index column, Index row) const {
        const Point offset{column * patchSize.width, row * patchSize.height};
        return Region::at(area.origin() + offset, patchSize).intersected(area);
    }
    constexpr Region patch(Index index) const {
        return patch(index % columns(), index / columns());
    }
    /// The columns and rows of the patches that hold any of these cells.
    constexpr Region covering(const Region& cells) const {
        const Region inside = cells.intersected(area);
        if (inside.empty()) {
            return {};
        }
        return {(inside.left - area.left) / patchSize.width,
                (inside.top - area.top) / patchSize.height,
                (inside.right - 1 - area.left) / patchSize.width + 1,
                (inside.bottom - 1 - area.top) / patchSize.height + 1};
    }

    /// Calls `visit(column, row)` for each patch within `reach` of some cells, perhaps twice. It
    /// follows the joins of a plain torus, but not others: see `isAlwaysAwake`.
    template <class Visit>
    constexpr void forEachNear(const Region& cells, Index reach, const Grid& grid,
                               const Visit& visit) const {
        const Region near = cells.intersected(grid.extent).grown(reach);
        const Index laps = grid.isPlainTorus() && !grid.extent.contains(near) ? 1 : 0;
        for (Index down = -laps; down <= laps; ++down) {
            for (Index across = -laps; across <= laps; ++across) {
                const Point offset{across * grid.extent.width(), down * grid.extent.height()};
                const Region range = covering(near.moved(offset).intersected(grid.extent));
                for (Index row = range.top; row < range.bottom; ++row) {
                    for (Index column = range.left; column < range.right; ++column) {
                        visit(column, row);
                    }
                }
            }
        }
    }
};

/// Patches that feel a shifted or twisted join are never skipped.
constexpr bool isAlwaysAwake(const Region& patch, Index reach, const Grid& grid) {
    return grid.joinsEdges() && !grid.isPlainTorus() && !grid.extent.contains(patch.grown(reach));
}

} // namespace tessera
