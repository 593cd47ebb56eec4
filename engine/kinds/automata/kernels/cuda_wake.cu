// Lists the patches that a pass must step, without a word to the host.

#include "kinds/automata/kernels/cuda_wake.h"

#include "kinds/automata/kernels/cuda_patch_pass.h"
#include "kinds/automata/kernels/cuda_words.h"

namespace tessera {

/// Marks the patches that hold a live cell in either buffer, as if they had changed.
extern "C" __global__ void markOccupied(DevicePass pass, unsigned char* changed) {
    const PatchLattice& lattice = pass.lattice;
    const InterleavedWords source{pass.source, pass.layout};
    const InterleavedWords target{pass.target, pass.layout};
    const Size groups{ceilDiv(lattice.area.width(), kGroupCells), lattice.area.height()};
    forEachItem(groups, [&](Index column, Index row) {
        const Point cell = lattice.area.origin() + Point{column * kGroupCells, row};
        const Group before = source.liveCells(source.groupAt(cell));
        const Group after = target.liveCells(target.groupAt(cell));
        unsigned live = 0;
        for (int word = 0; word < kGroupWords; ++word) {
            live |= before.words[word] | after.words[word];
        }
        if (live != 0) {
            const Region patch = lattice.covering(Region::at(cell, {1, 1}));
            changed[patch.top * lattice.columns() + patch.left] = 1;
        }
    });
}

extern "C" __global__ void wakeAll(Waking waking) {
    const Index count = waking.lattice.count();
    forEachItem({count, 1}, [&](Index patch, Index) {
        waking.changed[patch] = 0;
        waking.queue[patch] = patch;
        if (patch == 0) {
            *waking.count = count;
        }
    });
}

extern "C" __global__ void wakeNearChanges(Waking waking) {
    const PatchLattice& lattice = waking.lattice;
    const Index columns = lattice.columns();
    const auto wake = [&](Index column, Index row) {
        const Index patch = row * columns + column;
        if (atomicExch(waking.queuedFor + patch, waking.passNumber) != waking.passNumber) {
            waking.queue[atomicAdd(reinterpret_cast<unsigned long long*>(waking.count), 1ULL)] =
                patch;
        }
    };
    forEachItem({columns, lattice.rows()}, [&](Index column, Index row) {
        const Region cells = lattice.patch(column, row);
        if (isAlwaysAwake(cells, waking.reach, waking.grid)) {
            wake(column, row);
        }
        if (unsigned char& changed = waking.changed[row * columns + column]; changed != 0) {
            changed = 0;
            lattice.forEachNear(cells, waking.reach, waking.grid, wake);
        }
    });
}

} // namespace tessera
