#pragma once

#include "model/model.h"

namespace tessera {

/// Which thread computed each part of a view in the last pass.
struct WorkMap {
    /// It covers the view, perhaps more coarsely.
    Viewport lattice;
    /// For each sample: 0 where all was skipped, or else one more than a thread's number, which
    /// wraps round. Empty if the work lies in no fixed places.
    std::vector<std::uint8_t> threads;

    static WorkMap of(const Model& model, const Simulation& simulation, const Viewport& view);
};

} // namespace tessera
