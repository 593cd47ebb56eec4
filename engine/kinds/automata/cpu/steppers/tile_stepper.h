#pragma once

#include "device/host/host_memory.h"
#include "device/host/thread_governor.h"
#include "kinds/automata/cpu/host_kernel.h"
#include "kinds/automata/cpu/steppers/tile_plan.h"

namespace tessera {

/// Steps a large part of a grid, in batches of tiles through kernels/cpu_pass.cpp.
class TileStepper {
public:
    TileStepper(cpu_pass::Kernel* kernel, const Execution& execution);

    Index bytes() const { return scratch_.size(); }
    /// Makes one pass over `cells`, and perhaps a few more. Returns false if interrupted.
    bool step(const HostPass& pass, const Region& cells, const Interrupt& interrupt);
    void visitWork(const WorkVisitor& visit) const;

private:
    /// Some threads, and the tiles that suit them.
    struct Crew {
        Execution execution;
        TilePlan plan{{0, 0, 1, 1}, 1};
    };

    bool stepWith(const Crew& crew, const HostPass& pass, const Interrupt& interrupt);
    void stepBatch(const TilePlan& plan, const HostPass& pass, Index batch, int thread) const;

    cpu_pass::Kernel* kernel_;
    bool automatic_;
    Region planned_{0, 0, 1, 1};
    Crew team_;
    Crew alone_;
    /// Chooses a crew for a small grid, where a team's short tiles would slow a lone thread down.
    std::optional<ThreadGovernor> governor_;
    HostBuffer scratch_;
    /// The tiles of the last pass, and the thread that took each batch of them.
    TilePlan stepped_{{0, 0, 1, 1}, 1};
    std::vector<int> threads_;
};

} // namespace tessera
