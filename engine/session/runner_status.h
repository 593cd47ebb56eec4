#pragma once

#include "session/past/chronicle.h"
#include "session/session.h"
#include "session/sprint.h"

namespace tessera {

/// A job that is taking long enough to show.
struct Task {
    std::string label;
    double share = 0;
};

/// What the stepping thread last told of itself.
struct Status {
    std::shared_ptr<const Model> model;
    /// See Session::openings.
    Index opening = 0;
    BigCount generation;
    /// The earliest generation that history can go back to.
    BigCount firstGeneration;
    /// Never null. `lastGeneration` is where its stretch ends.
    std::shared_ptr<const Chronicle> chronicle = std::make_shared<const Chronicle>();
    BigCount lastGeneration;
    /// The execution that was asked for, but with the backend that is really running.
    Execution execution;
    /// See Simulation::running and Simulation::diagnostics.
    Execution running;
    Values diagnostics;
    /// The generations in one of the user's steps.
    BigCount stride = 1;
    MemoryUse memory;
    std::vector<GridPart> parts;
    /// A summary of the state at `summaryGeneration`, which lags a little while stepping.
    Summary summary;
    BigCount summaryGeneration;
    /// See Runner::probe.
    Sight sight;
    /// Empty if there is nothing to undo or redo.
    std::string undoLabel;
    std::string redoLabel;
    bool modified = false;
    bool playing = false;
    /// Whether the steps are made on something general, while a kernel is compiled.
    bool isCompiling = false;
    /// Whether all that was asked for has been done, and is shown here and in the frames.
    bool settled = false;
    std::optional<Index> recordedFrames;
    std::optional<Task> task;
};

/// About a tenth of a second of stepping, all under the same conditions.
struct Measurement {
    std::shared_ptr<const Model> model;
    /// With every default resolved.
    Execution execution;
    /// The speed that was set for playing. Unset if the steps were not made by playing.
    std::optional<double> speed;
    StepCosts costs;
    /// Its length by the clock.
    double seconds = 0;
    /// Seconds spent sampling for the screen.
    double transfer = 0;

    double secondsPerStep() const { return (costs.evolve + costs.halo) / costs.steps; }
    /// Cell updates a second: `computedRate` leaves out skipped cells, and `totalRate` counts them.
    double computedRate() const { return costs.work.computed() / (costs.evolve + costs.halo); }
    double totalRate() const { return costs.work.updates / (costs.evolve + costs.halo); }
};

struct Notice {
    enum class Kind { Information, Failure };

    Kind kind = Kind::Information;
    std::string text;
    /// Session::openings of the document that it is about.
    Index opening = 0;
};

/// What has happened since the viewer last asked.
struct News {
    Status status;
    std::vector<Measurement> measurements;
    std::vector<Notice> notices;
    std::optional<Sprint> sprint;
};

inline std::string algorithmOf(const Status& status) {
    return status.running.algorithm.empty() ? status.model->algorithms().front()
                                            : status.running.algorithm;
}

} // namespace tessera
