#pragma once

// What `auto` means for a run without a window. A GPU takes about half a second to start, and is
// slower than a CPU on a tiny grid. So small work starts on the CPU, and moves if it proves long.

#include "model/model.h"

#include <future>

namespace tessera {

/// Chooses where a run starts. `steps` is the length of the run, if that is known.
Execution automaticStart(const Model& model, Execution settings, std::optional<Index> steps);

/// Moves a run that started automatically on the CPU to the GPU, once that is seen to be faster.
class Promoter {
public:
    /// Puts a simulation back to where the run began.
    using Restart = std::function<void(Simulation&)>;

    /// A model with long steps moves by starting again, as a single step may be all of it.
    explicit Promoter(std::shared_ptr<const Model> model, Restart restart = {})
        : model_(std::move(model)), restart_(std::move(restart)) {}

    /// Moves the run to the GPU if that pays, replacing `simulation`. On failure it stays put.
    void consider(std::unique_ptr<Simulation>& simulation, Index stepsLeft);
    /// Advances, but stops early when `consider` is due. It may also replace `simulation`.
    Advance advance(std::unique_ptr<Simulation>& simulation, const BigCount& steps,
                    const Interrupt& interrupt);

private:
    bool mayMove(const Simulation& simulation) const;
    bool mayRestart(const Simulation& simulation) const;
    bool isDue(const Simulation& simulation) const;
    void restartOnGpu(std::unique_ptr<Simulation>& simulation);
    bool gainsFromGpu(const Simulation& onCpu, Simulation& onGpu, Index stepsLeft) const;

    std::shared_ptr<const Model> model_;
    Restart restart_;
    bool decided_ = false;
    /// The stepping time and the generation when `consider` last looked, and the seconds that a
    /// step had been taking.
    double lookedAt_ = 0;
    std::optional<Index> generation_;
    double secondsPerStep_ = 0;
    /// Starts the driver and compiles, while the CPU steps on.
    std::future<void> warming_;
};

} // namespace tessera
