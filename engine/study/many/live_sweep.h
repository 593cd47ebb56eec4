#pragma once

#include "distribute/runs/run_crew.h"
#include "study/many/sweep_plan.h"

namespace tessera {

/// Small simulations of a Tunable model, one for each run of a sweep, that go on side by side.
class LiveSweep : Pinned {
public:
    struct Cell {
        Image picture;
        /// Once it has blown up, it keeps its last picture.
        std::string failure;
    };

    /// The pictures have so many pixels a side. Only the plan's axes count.
    LiveSweep(const Scenario& start, SweepPlan plan, Index pictureSide);

    /// Returns false if it was interrupted, and is of no more use.
    bool advance(Index steps, const Interrupt& interrupt);
    /// By run.
    const std::vector<Cell>& cells() const { return cells_; }

private:
    struct Run {
        ModelRunner runner;
        Simulation* simulation = nullptr;
    };

    /// Any thread may call it, for a run that no other has.
    void advanceOne(Index number, Index steps, const Interrupt& interrupt);

    SweepPlan plan_;
    Index pictureSide_;
    std::vector<Run> runs_;
    std::vector<Cell> cells_;
    /// Its threads end before the rest goes.
    RunCrew crew_;
};

} // namespace tessera
