#include "runner/backends.h"

#include "compute/gpu.h"
#include "compute/processor.h"
#include "core/errors.h"
#include "core/growing_simulation.h"
#include "core/text.h"
#include "partition/hybrid_simulation.h"
#include "partition/partitioned_fields.h"
#include "partition/partitioned_simulation.h"
#include "partition/streamed_simulation.h"
#include "partition/workers.h"

#include <fmt/format.h>

namespace tessera {
namespace {

BackendInfo describeGpu(Backend backend) {
    const Gpu& device = gpu();
    if (!device.available()) {
        return {backend, false, device.problem};
    }
    if (backend == Backend::Hybrid) {
        return {backend, true, formatCount(device.count, "GPU") + " and the CPU, on one grid"};
    }
    return {backend, true,
            fmt::format("{}, sm_{}, {}", device.name, device.architecture,
                        formatBytes(static_cast<double>(device.memory)))};
}

} // namespace

BackendInfo describe(Backend backend, const Execution& settings) {
    const std::string_view vectors = nameOf(widestInstructionSet());
    switch (backend) {
    case Backend::Reference:
        return {backend, true, "one thread, a cell at a time"};
    case Backend::Serial:
        return {backend, true, fmt::format("one thread, {}", vectors)};
    case Backend::OpenMp:
        return {backend, true, fmt::format("{}, {}", formatCount(coreCount(), "thread"), vectors)};
    case Backend::Mpi:
        return findWorkerProgram()
                   ? BackendInfo{backend, true, "worker ranks, here or on a cluster"}
                   : BackendInfo{backend, false, "tessera-worker is not installed"};
    default:
        if (backend == Backend::Hybrid && !settings.devices.empty()) {
            return {backend, true,
                    formatCount(std::ssize(settings.devices), "device") + " on one grid"};
        }
        return describeGpu(backend);
    }
}

std::string labelOf(const Execution& execution) {
    switch (execution.backend) {
    case Backend::OpenMp:
        return fmt::format("openmp, {}, {}", formatCount(resolved(execution).threads, "thread"),
                           nameOf(execution.schedule));
    case Backend::Hybrid: {
        std::vector<std::string_view> names;
        for (const Backend device : hybridDevices(execution)) {
            names.push_back(nameOf(device));
        }
        return fmt::format("hybrid, {}", fmt::join(names, " + "));
    }
    case Backend::Mpi:
        return fmt::format("mpi, {} on {}", formatCount(rankCountOf(execution.cluster), "rank"),
                           nameOf(execution.cluster.backend));
    default:
        return std::string(nameOf(execution.backend));
    }
}

Execution essentialsOf(const Execution& execution) {
    Execution kept{.backend = execution.backend,
                   .instructionSet = execution.instructionSet,
                   .skip = execution.skip,
                   .deviceMemory = execution.deviceMemory};
    if (execution.backend == Backend::OpenMp || execution.backend == Backend::Hybrid) {
        kept.threads = execution.threads;
        kept.schedule = execution.schedule;
    }
    if (execution.backend == Backend::Hybrid) {
        kept.devices = execution.devices;
        kept.split = execution.split;
    } else if (execution.backend == Backend::Mpi) {
        kept.cluster = execution.cluster;
    }
    return kept;
}

Execution fastest(Execution execution) {
    execution.backend = gpu().available() ? Backend::Cuda : Backend::OpenMp;
    return execution;
}

std::unique_ptr<Simulation> instantiateOn(const Model& model, const Execution& execution,
                                          const Interrupt& interrupt) {
    if (!model.hasGrid()) {
        return model.instantiate(execution);
    }
    if (execution.backend == Backend::Hybrid) {
        return makeHybridSimulation(model, execution);
    }
    if (execution.backend != Backend::Mpi && model.fields() != nullptr) {
        return model.instantiate(execution);
    }
    if (execution.backend != Backend::Mpi) {
        return simulationOf(model, [execution](const Model& held, const Grid& grid) {
            return residentOrStreamed(held, grid, execution);
        });
    }
    const std::shared_ptr<Leader> workers = workersFor(execution.cluster, interrupt);
    Execution counted = execution;
    counted.cluster.ranks = workers->size();
    if (const FieldModel* fields = model.fields()) {
        return std::make_unique<PartitionedFields>(workers, *fields, FieldCutting{}, counted,
                                                   executionsOfRanks(counted, workers->size()));
    }
    return simulationOf(model, [workers, counted](const Model& held, const Grid& grid) {
        return makeRankSimulation(workers, held, grid, {1, workers->size()}, counted);
    });
}

void tryOrFallBack(Execution execution, std::vector<std::string>& notices,
                   const std::function<void(const Execution&)>& attempt) {
    const auto passOver = [&](const Error& error, Backend next) {
        notices.push_back(fmt::format("running on {} instead of {}: {}", nameOf(next),
                                      nameOf(execution.backend), error.what()));
        execution.backend = next;
    };
    if (execution.backend > Backend::OpenMp) {
        try {
            return attempt(execution);
        } catch (const Error& error) {
            passOver(error, Backend::OpenMp);
        }
    }
    try {
        return attempt(execution);
    } catch (const UnavailableError& error) {
        passOver(error, Backend::Reference);
    }
    attempt(execution);
}

std::unique_ptr<Simulation> instantiateOrFallBack(const Model& model, const Execution& execution,
                                                  std::vector<std::string>& notices,
                                                  const Interrupt& interrupt) {
    std::unique_ptr<Simulation> simulation;
    tryOrFallBack(execution, notices, [&](const Execution& tried) {
        simulation = instantiateOn(model, tried, interrupt);
    });
    return simulation;
}

} // namespace tessera
