#include "distribute/sharing.h"

#include "base/log.h"
#include "base/stopwatch.h"
#include "device/gpu.h"
#include "device/host/processor.h"
#include "distribute/cuttable_model.h"
#include "distribute/teams/workers.h"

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

} // namespace

void Sharing::tune(double seconds, std::span<const BlockCosts> costs,
                   const std::function<void(const Cutting&)>& recut) {
    if (!tuner || !tuner->note(seconds, costs)) {
        return;
    }
    try {
        const Stopwatch spent;
        recut(cutting());
        tuner->noteMove(spent.seconds());
    } catch (const InputError& error) {
        // Moving needs memory for both cuts. Without it, this one stays.
        logProblem(std::string("the split is no longer tuned: ") + error.what());
        tuner.reset();
    }
}

std::vector<Backend> hybridDevices(const Execution& execution) {
    if (!execution.devices.empty()) {
        return execution.devices;
    }
    std::vector<Backend> devices(std::max(1, gpu().count), Backend::Cuda);
    devices.push_back(Backend::OpenMp);
    return devices;
}

Sharing sharingAmongDevices(const Execution& hybrid, const std::shared_ptr<const Model>& model) {
    if (std::ranges::count(hybrid.devices, Backend::Cuda) > 0 && !gpu().available()) {
        throw UnavailableError("hybrid is unavailable without CUDA: " + gpu().problem);
    }
    const std::vector<double> shares = firstShares(hybrid);
    const bool tunes = !hybrid.split && hybrid.devices.size() > 1;
    return {startThreadTeam(hybrid.devices, model),
            executionsOfDevices(hybrid),
            {.shares = shares},
            tunes ? std::make_shared<SplitTuner>(shares) : nullptr};
}

Sharing sharingAmongRanks(const Execution& mpi, const std::shared_ptr<Leader>& leader,
                          const Cutting& cutting) {
    Execution ofRank = mpi;
    ofRank.backend = mpi.cluster.backend;
    ofRank.threads = mpi.cluster.threads;
    return {leader, std::vector(leader->size(), ofRank), cutting};
}

std::unique_ptr<Simulation> CuttableModel::makeShared(const Execution& execution,
                                                      const Interrupt& interrupt) const {
    Execution known = execution;
    if (execution.backend == Backend::Hybrid) {
        known.devices = hybridDevices(execution);
        return distribute(sharingAmongDevices(known, copy()), known);
    }
    const std::shared_ptr<Leader> workers = workersFor(execution.cluster, interrupt);
    known.cluster.ranks = workers->size();
    return distribute(sharingAmongRanks(known, workers), known);
}

} // namespace tessera
