#include "distribute/hybrid_simulation.h"

#include "base/log.h"
#include "base/stopwatch.h"
#include "device/gpu.h"
#include "device/host/processor.h"
#include "distribute/split_tuner.h"
#include "distribute/thread_team.h"
#include "kinds/automata/blocks/partitioned_simulation.h"
#include "kinds/automata/cells/growing_simulation.h"
#include "kinds/stencils/blocks/partitioned_fields.h"

namespace tessera {
namespace {

std::vector<double> firstShares(const Execution& execution) {
    const std::vector<Backend>& devices = execution.devices;
    std::vector<double> shares(devices.size(), 1);
    if (execution.split && devices.size() > 1) {
        std::ranges::fill(shares, *execution.split / static_cast<double>(devices.size() - 1));
        shares.back() = 1 - *execution.split;
        return shares;
    }
    std::ranges::transform(devices, shares.begin(),
                           [](Backend device) { return rowOf(device).pace; });
    return shares;
}

std::vector<Execution> executionsOfDevices(const Execution& hybrid) {
    // Every other device keeps a core busy.
    const auto teams = static_cast<int>(std::ranges::count(hybrid.devices, Backend::OpenMp));
    const int spare = coreCount() - static_cast<int>(hybrid.devices.size()) + teams;
    std::vector<Execution> executions(hybrid.devices.size(), hybrid);
    for (std::size_t index = 0; index < executions.size(); ++index) {
        executions[index].backend = hybrid.devices[index];
        if (hybrid.threads == 0 && teams > 0) {
            executions[index].threads = std::max(1, spare / teams);
        }
    }
    return executions;
}

Cutting slabsOf(const std::vector<double>& shares) {
    return {{1, std::ssize(shares)}, shares};
}

/// Moves the cuts of a grid or of fields while they run.
template <class Partitioned> class SelfTuning : public Partitioned {
public:
    /// The tuner outlives it, where an open grid grows.
    template <class... Arguments>
    explicit SelfTuning(std::shared_ptr<SplitTuner> tuner, const Arguments&... arguments)
        : Partitioned(arguments...), tuner_(std::move(tuner)),
          tunes_(!this->execution().split && this->execution().devices.size() > 1) {}

    bool isTuning() const override { return tunes_ && !tuner_->settled(); }

protected:
    virtual void moveTo(const std::vector<double>& shares) = 0;

private:
    void stepped(double seconds, std::span<const BlockCosts> costs) override {
        if (!tunes_ || !tuner_->note(seconds, costs)) {
            return;
        }
        const Stopwatch spent;
        try {
            moveTo(tuner_->shares());
        } catch (const InputError& error) {
            logProblem(std::string("the split is no longer tuned: ") + error.what());
            // Moving needs memory for both cuts. Without it, this one stays.
            tunes_ = false;
        }
        tuner_->noteMove(spent.seconds());
    }

    std::shared_ptr<SplitTuner> tuner_;
    bool tunes_;
};

class HybridFields final : public SelfTuning<PartitionedFields> {
public:
    using SelfTuning::SelfTuning;

private:
    void moveTo(const std::vector<double>& shares) override { recut({.shares = shares}); }
};

class HybridGrid final : public SelfTuning<PartitionedSimulation> {
public:
    using SelfTuning::SelfTuning;

private:
    void moveTo(const std::vector<double>& shares) override {
        const ScopedTimer timer(ownTimings().halo);
        makeRoomOnGpus();
        recut(slabsOf(shares));
    }

    /// A new block that found the old one in its way would be streamed.
    void makeRoomOnGpus() {
        const std::vector<Backend>& devices = execution().devices;
        const auto cpu = std::ranges::find(devices, Backend::OpenMp);
        const auto gpus = std::ranges::count(devices, Backend::Cuda);
        if (gpus > 0 && cpu != devices.end() && 3 * memory().device > gpus * gpu().memory) {
            std::vector<double> shares(devices.size());
            shares[cpu - devices.begin()] = 1;
            recut(slabsOf(shares));
        }
    }
};

} // namespace

std::vector<Backend> hybridDevices(const Execution& execution) {
    if (!execution.devices.empty()) {
        return execution.devices;
    }
    std::vector<Backend> devices(std::max(1, gpu().count), Backend::Cuda);
    devices.push_back(Backend::OpenMp);
    return devices;
}

std::unique_ptr<Simulation> makeHybridSimulation(const Model& model, Execution execution) {
    execution.devices = hybridDevices(execution);
    if (std::ranges::count(execution.devices, Backend::Cuda) > 0 && !gpu().available()) {
        throw UnavailableError("hybrid is unavailable without CUDA: " + gpu().problem);
    }
    const auto leader = startThreadTeam(
        execution.devices, model.fields() != nullptr ? nullptr : model.on(model.grid()));
    const auto tuner = std::make_shared<SplitTuner>(firstShares(execution));
    const std::vector<Execution> devices = executionsOfDevices(execution);
    if (const FieldModel* fields = model.fields()) {
        return std::make_unique<HybridFields>(
            tuner, leader, *fields, FieldCutting{.shares = tuner->shares()}, execution, devices);
    }
    return simulationOf(model, [=](const Model& held, const Grid& grid) {
        return std::make_unique<HybridGrid>(tuner, leader, held, grid, slabsOf(tuner->shares()),
                                            execution, devices);
    });
}

} // namespace tessera
