#pragma once

#include "study/benchmark.h"

#include <future>

namespace tessera {

/// Some backends, timed on the same few steps from the same state, as happens at each switch.
struct Sprint {
    std::shared_ptr<const Model> model;
    BigCount generation;
    /// Empty if there is a problem.
    std::vector<Trial> trials;
    std::string problem;
};

/// Runs sprints on the stepping thread, in turns with its other work. Another thread would compete
/// for the cores, and spoil both measurements.
class Sprinter {
public:
    /// Called often, also within a long pass, and not timed. It does the thread's other work, which
    /// may replace the simulation, and returns true to give the sprint up.
    using Yield = std::function<bool()>;

    /// Copies the state before it first yields. Returns nothing if it was given up.
    std::optional<Sprint> run(const std::shared_ptr<const Model>& model,
                              const Simulation& simulation, std::vector<Execution> executions,
                              const Yield& yield);

private:
    /// Compiles on another thread, so that the sprint then finds its kernels in the cache.
    bool compileFor(const std::shared_ptr<const Model>& model,
                    const std::vector<Execution>& executions, const Yield& yield);

    std::future<void> compiling_;
};

} // namespace tessera
