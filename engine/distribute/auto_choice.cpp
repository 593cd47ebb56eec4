#include "distribute/auto_choice.h"

#include "base/log.h"
#include "device/early_start.h"
#include "device/gpu.h"
#include "device/host/host_compiler.h"
#include "distribute/backends.h"
#include "model/alarm.h"

namespace tessera {
namespace {

/// The seconds of stepping between two looks at a run's speed.
constexpr double kBetweenLooks = 0.03;
constexpr double kGpuStart = 0.5;
/// A CPU step that takes more seconds than this is given up. Compiling its kernel takes less.
constexpr double kLongStep = 1;
/// A model with uneven steps cannot be timed, so it counts as wide if it takes this much memory.
constexpr Index kWideModelBytes = Index{32} << 20;

/// Whether even many cores would take about as long as the GPU needs to start.
bool isLarge(const Model& model, std::optional<Index> steps) {
    // The sides of an endless grid say little about the work: it may be all but empty.
    double cells = model.isEndless() ? 0 : 1;
    for (const Index side : model.sides()) {
        cells *= static_cast<double>(side);
    }
    // In updates of Life.
    const double cost = cells * model.traits().cellCost;
    return cost >= 0x1p28 ||
           (cost >= 0x1p22 && cost * static_cast<double>(steps.value_or(0)) >= 5e11);
}

Execution onGpu(Execution execution) {
    execution.backend = Backend::Cuda;
    return execution;
}

} // namespace

Execution automaticStart(const Model& model, Execution settings, std::optional<Index> steps) {
    if (!findHostCompiler() || isLarge(model, steps)) {
        return fastest(settings);
    }
    settings.backend = Backend::OpenMp;
    settings.automatic = true;
    return settings;
}

bool Promoter::mayMove(const Simulation& simulation) const {
    return !decided_ && simulation.execution().automatic &&
           simulation.execution().backend == Backend::OpenMp &&
           model_->obstacleTo(simulation.running().algorithm, Backend::Cuda).empty();
}

bool Promoter::mayRestart(const Simulation& simulation) const {
    return model_->traits().hasLongSteps && mayMove(simulation) && gpu().available();
}

bool Promoter::isDue(const Simulation& simulation) const {
    // The speed of a general kernel says nothing about the CPU.
    if (!mayMove(simulation) || isAwaitingKernel()) {
        return false;
    }
    const double stepping = simulation.timings().stepping();
    if (model_->traits().hasEvenSteps()) {
        return !generation_ || stepping > lookedAt_ + kBetweenLooks;
    }
    return simulation.memory().host > kWideModelBytes ||
           (model_->traits().hasLongSteps && stepping > kGpuStart / 2);
}

Advance Promoter::advance(std::unique_ptr<Simulation>& simulation, const BigCount& steps,
                          const Interrupt& interrupt) {
    const BigCount first = simulation->generation();
    std::atomic<bool> givesUpStep = false;
    const Interrupt due = betweenPasses(*simulation, [&] { return isDue(*simulation); });
    try {
        const Alarm alarm([&, mayGiveUp = mayMove(*simulation)](double seconds) {
            return givesUpStep = mayGiveUp && seconds > kLongStep && gpu().available();
        });
        Advance made =
            simulation->advance(steps, [&] { return (interrupt && interrupt()) || due(); });
        if (!givesUpStep) {
            return made;
        }
    } catch (const MemoryError&) {
        if (!mayRestart(*simulation)) {
            throw;
        }
    }
    restartOnGpu(simulation);
    return {simulation->generation() - first, Stop::Interrupted};
}

void Promoter::restartOnGpu(std::unique_ptr<Simulation>& simulation) {
    decided_ = true;
    const auto replayOn = [this, reached = simulation->generation()](Simulation& target) {
        restart_(target);
        target.advance((reached - target.generation()).clamped());
    };
    try {
        std::unique_ptr<Simulation> next = model_->instantiate(onGpu(simulation->execution()));
        replayOn(*next);
        simulation = std::move(next);
    } catch (const Error& error) {
        logNote(std::string("the run stays on the CPU: ") + error.what());
        if (simulation->isMidStep()) {
            replayOn(*simulation);
        }
    }
}

bool Promoter::gainsFromGpu(const Simulation& onCpu, Simulation& onGpu, Index stepsLeft) const {
    // As many steps as the CPU makes between two looks, after as many to warm up.
    const Index steps = std::min(
        stepsLeft, ceilDiv(static_cast<Index>(kBetweenLooks / secondsPerStep_) + 1, 24) * 24);
    copyState(onCpu, onGpu);
    onGpu.advance(steps);
    const double before = onGpu.timings().stepping();
    const Index made = onGpu.advance(steps).steps.clamped();
    return onGpu.timings().stepping() - before < secondsPerStep_ * static_cast<double>(made);
}

void Promoter::consider(std::unique_ptr<Simulation>& simulation, Index stepsLeft) try {
    if (!isDue(*simulation)) {
        return;
    }
    if (model_->traits().hasLongSteps) {
        return restartOnGpu(simulation);
    }
    if (model_->traits().hasEvenSteps()) {
        const double now = simulation->timings().stepping();
        const Index made = simulation->clock() - generation_.value_or(simulation->clock());
        secondsPerStep_ = made > 0 ? (now - lookedAt_) / static_cast<double>(made) : 0;
        lookedAt_ = now;
        generation_ = simulation->clock();
        // A caller that asks for a few steps at a time is judged by how long it has gone on.
        const double ahead = std::max(secondsPerStep_ * static_cast<double>(stepsLeft), now);
        if (!warming_.valid() && ahead > kGpuStart) {
            warming_ = std::async(std::launch::async,
                                  [model = model_, execution = onGpu(simulation->running())] {
                                      model->instantiate(execution);
                                  });
        }
        if (made <= 0 || !warming_.valid() ||
            warming_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
            return;
        }
        warming_.get();
    }
    decided_ = true;
    if (!model_->traits().hasEvenSteps() ||
        gainsFromGpu(*simulation, *model_->instantiate(onGpu(simulation->running())), stepsLeft)) {
        std::unique_ptr<Simulation> next = model_->instantiate(onGpu(simulation->execution()));
        copyState(*simulation, *next);
        next->continueCosts(*simulation);
        simulation = std::move(next);
    }
} catch (const Error& error) {
    logNote(std::string("the run stays on the CPU: ") + error.what());
    // There is no GPU, or it cannot run this model. The CPU meets any fault of the model's own.
    decided_ = true;
}

} // namespace tessera
