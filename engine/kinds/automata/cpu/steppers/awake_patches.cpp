#include "kinds/automata/cpu/steppers/awake_patches.h"

namespace tessera {

AwakePatches::AwakePatches(const PatchLattice& lattice)
    : lattice_(lattice), set_(lattice.count()), rows_(lattice.count() * Index{sizeof(Rows)}) {}

Region AwakePatches::cellsOf(Index patch) const {
    const Region whole = lattice_.patch(patch);
    if (all_) {
        return whole;
    }
    const Rows rows = rows_.as<Rows>()[patch];
    return whole.intersected(
        {whole.left, whole.top + rows.top, whole.right, whole.top + rows.bottom});
}

void AwakePatches::clear() {
    set_.clear();
    all_ = false;
}

void AwakePatches::wakeAll() {
    set_.fill();
    all_ = true;
}

void AwakePatches::wakeNear(const Region& cells, Index reach, const Grid& grid) {
    if (all_) {
        return;
    }
    const Region near = cells.grown(reach);
    // Past a join, the rows are others.
    const Region woken = grid.joinsEdges() && !grid.extent.contains(near) ? grid.extent : near;
    const Index columns = lattice_.columns();
    const Index height = lattice_.patchSize.height;
    lattice_.forEachNear(cells, reach, grid, [&](Index column, Index row) {
        const Index patch = row * columns + column;
        const auto inPatch = [top = lattice_.area.top + row * height, height](Index y) {
            return static_cast<std::int32_t>(std::clamp<Index>(y - top, 0, height));
        };
        const Rows added{inPatch(woken.top), inPatch(woken.bottom)};
        Rows& rows = rows_.as<Rows>()[patch];
        rows = set_.contains(patch)
                   ? Rows{std::min(rows.top, added.top), std::max(rows.bottom, added.bottom)}
                   : added;
        set_.insert(patch);
    });
}

} // namespace tessera
