#pragma once

#include "device/host/host_memory.h"
#include "kinds/automata/cpu/steppers/patch_set.h"
#include "kinds/automata/patch_lattice.h"

namespace tessera {

/// The patches that a pass must step, and which rows of each: a glider needs under half the rows.
class AwakePatches {
public:
    explicit AwakePatches(const PatchLattice& lattice);

    const PatchSet& set() const { return set_; }
    double share() const { return shareOf(set_.size(), lattice_.count()); }
    /// The cells to step of a patch that is in the set.
    Region cellsOf(Index patch) const;

    void clear();
    void wakeAll();
    void wakeNear(const Region& cells, Index reach, const Grid& grid);

private:
    /// From the patch's top.
    struct Rows {
        std::int32_t top;
        std::int32_t bottom;
    };

    PatchLattice lattice_;
    PatchSet set_;
    /// For each patch in the set, unless `all_`. Stepping by tiles never touches these pages.
    HostBuffer rows_;
    bool all_ = false;
};

} // namespace tessera
