#pragma once

#include "device/early_start.h"
#include "kinds/stencils/running/stage_kernels.h"

#include <filesystem>

namespace tessera::stencil {

/// Finds the fastest of some plans while a simulation runs, and remembers it.
///
/// Stages run one at a time until the first plan is compiled. Once the run has gone on for a
/// moment, the rest are compiled in the background, and each makes a few of the run's own steps.
class PassTuner : Pinned {
public:
    /// Compiles a plan's pass, or throws Error if it cannot run. Any thread may call it, even after
    /// the tuner has gone.
    using Maker = std::function<PassKernel(const PassPlan&)>;

    /// Starts compiling at once. `memory` is a file that remembers the fastest plan. Without it,
    /// only the first plan is used.
    PassTuner(std::vector<PassPlan> plans, Maker make,
              const std::optional<std::filesystem::path>& memory);

    void waitForFirstPass(std::chrono::duration<double> patience);

    /// What to run next. The pass is empty if the plan has no steps.
    PassPlan plan() const {
        return phase_ == Phase::Starting ? PassPlan{} : entries_[current_].plan;
    }
    const PassKernel& pass() const;

    bool settled() const { return phase_ == Phase::Settled; }
    /// Tells of steps that were made by the plan.
    void note(Index steps, double seconds);

private:
    enum class Phase { Starting, Waiting, Compiling, Trying, Settled };

    struct Entry {
        PassPlan plan;
        std::shared_future<PassKernel> pass;
        /// The first batch loads the kernel, and is left out.
        bool warm = false;
        Index steps = 0;
        double seconds = 0;

        double rate() const { return steps > 0 ? static_cast<double>(steps) / seconds : 0; }
    };

    void startMaking(Entry& entry) const;
    /// Moves on to the first plan from this one that can run, or else settles.
    void tryFrom(std::size_t index);

    std::vector<Entry> entries_;
    /// The plans to fall back on if the first cannot run.
    std::vector<PassPlan> untried_;
    Maker make_;
    std::filesystem::path memory_;
    std::size_t current_ = 0;
    Phase phase_ = Phase::Starting;
    double waited_ = 0;
};

} // namespace tessera::stencil
