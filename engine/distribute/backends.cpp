#include "distribute/backends.h"

#include "base/log.h"
#include "base/process.h"
#include "base/text.h"
#include "device/gpu.h"
#include "device/host/processor.h"
#include "distribute/sharing.h"
#include "distribute/teams/workers.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace tessera {

BackendInfo describe(Backend backend, const Execution& settings) {
    const std::string_view vectors = nameOf(widestInstructionSet());
    switch (backend) {
    case Backend::Reference:
        return {true, "one thread, a cell at a time"};
    case Backend::Serial:
        return {true, fmt::format("one thread, {}", vectors)};
    case Backend::OpenMp:
        return {true, fmt::format("{}, {}", formatCount(coreCount(), "thread"), vectors)};
    case Backend::Mpi:
        if (!findWorkerProgram()) {
            return {false, "tessera-worker is not installed"};
        }
        return {true, findProgram("mpirun")
                          ? "worker ranks, here or on a cluster"
                          : "worker ranks, if you name a launcher: mpirun is missing"};
    case Backend::Hybrid:
        if (!settings.devices.empty()) {
            return {true, formatCount(std::ssize(settings.devices), "device") + " on one grid"};
        }
        break;
    case Backend::Cuda:
        break;
    }
    const Gpu& device = gpu();
    if (!device.available()) {
        return {false, device.problem};
    }
    return {true, backend == Backend::Hybrid
                      ? formatCount(device.count, "GPU") + " and the CPU, on one grid"
                      : fmt::format("{}, sm_{}, {}", device.name, device.architecture,
                                    formatBytes(static_cast<double>(device.memory)))};
}

std::string labelOf(const Execution& execution) {
    std::vector<std::string_view> devices;
    switch (execution.backend) {
    case Backend::OpenMp:
        return fmt::format("openmp, {}{}, {}", execution.automatic ? "up to " : "",
                           formatCount(resolved(execution).threads, "thread"),
                           nameOf(execution.schedule));
    case Backend::Hybrid:
        for (const Backend device : hybridDevices(execution)) {
            devices.push_back(nameOf(device));
        }
        return fmt::format("hybrid, {}", fmt::join(devices, " + "));
    case Backend::Mpi:
        return fmt::format("mpi, {} on {}", formatCount(rankCountOf(execution.cluster), "rank"),
                           nameOf(execution.cluster.backend));
    default:
        return std::string(nameOf(execution.backend));
    }
}

Execution essentialsOf(Execution execution) {
    const Execution usual;
    const Backend backend = execution.backend;
    if (backend != Backend::OpenMp && backend != Backend::Hybrid) {
        execution.threads = usual.threads;
        execution.schedule = usual.schedule;
    }
    if (backend != Backend::Hybrid) {
        execution.devices.clear();
        execution.split.reset();
    }
    execution.cluster = backend == Backend::Mpi ? execution.cluster : usual.cluster;
    execution.automatic = execution.automatic && backend == Backend::OpenMp;
    return execution;
}

Execution fastest(Execution execution) {
    execution.backend = gpu().available() ? Backend::Cuda : Backend::OpenMp;
    execution.automatic = true;
    return execution;
}

void tryOrFallBack(Execution execution, std::vector<std::string>& notices,
                   const std::function<void(const Execution&)>& attempt) {
    const auto passOver = [&](const Error& error, Backend next) {
        notices.push_back(fmt::format("running on {} instead of {}: {}", nameOf(next),
                                      nameOf(execution.backend), error.what()));
        logProblem(notices.back());
        execution.backend = next;
    };
    if (rowOf(execution.backend).home != Home::Host) {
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
        simulation = model.instantiate(tried, interrupt);
    });
    return simulation;
}

} // namespace tessera
