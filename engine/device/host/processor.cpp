#include "device/host/processor.h"

#include "base/errors.h"
#include "base/files.h"
#include "base/text.h"
#include "device/host/control_groups.h"

#include <fmt/format.h>
#include <omp.h>

#include <fstream>
#include <thread>
#include <unistd.h>

namespace tessera {

std::string processorName() {
    std::ifstream info("/proc/cpuinfo");
    for (std::string line; std::getline(info, line);) {
        if (line.starts_with("model name")) {
            return std::string(trimmed(line.substr(line.find(':') + 1)));
        }
    }
    return "unknown processor";
}

namespace {

/// Threads beyond a quota would use it up, and then all be stopped until the next period.
int coresInQuota() {
    static const int kCores = static_cast<int>(
        std::clamp<double>(controlGroupQuota().value_or(kThreadLimit), 1, kThreadLimit));
    return kCores;
}

} // namespace

int coreCount() {
    return std::min(omp_get_max_threads(),
                    environmentValue("OMP_NUM_THREADS") ? kThreadLimit : coresInQuota());
}

int usableCoreCount() {
    return omp_get_num_procs();
}

void shareCoresAmong(int processes) {
    const bool bound = usableCoreCount() < static_cast<int>(std::thread::hardware_concurrency());
    if (!bound && !environmentValue("OMP_NUM_THREADS")) {
        omp_set_num_threads(std::max(1, std::min(usableCoreCount(), coresInQuota()) / processes));
    }
}

Index coreCacheBytes() {
    return std::max<Index>(sysconf(_SC_LEVEL2_CACHE_SIZE), Index{256} << 10);
}

bool isMachineBusy() {
    double average = 0;
    Index running = 0;
    std::ifstream("/proc/loadavg") >> average >> average >> average >> running;
    return 2 * (running - 1) >= sysconf(_SC_NPROCESSORS_ONLN);
}

bool isSupported(InstructionSet instructionSet) {
    switch (instructionSet) {
    case InstructionSet::Avx512:
        return static_cast<bool>(__builtin_cpu_supports("avx512bw"));
    case InstructionSet::Avx2:
        return static_cast<bool>(__builtin_cpu_supports("avx2")) &&
               static_cast<bool>(__builtin_cpu_supports("fma"));
    case InstructionSet::Sse2:
        break;
    }
    return true;
}

InstructionSet widestInstructionSet() {
    return *std::find_if(kInstructionSets.rbegin(), kInstructionSets.rend(), isSupported);
}

Execution resolved(Execution execution) {
    if (!rowOf(execution.backend).isDevice) {
        return execution;
    }
    if (execution.backend != Backend::OpenMp) {
        execution.threads = 1;
    } else if (execution.threads == 0) {
        execution.threads = coreCount();
    }
    const InstructionSet instructionSet = execution.instructionSet.value_or(widestInstructionSet());
    if (!isSupported(instructionSet)) {
        throw UnavailableError(fmt::format("this processor has no {}", nameOf(instructionSet)));
    }
    execution.instructionSet = instructionSet;
    return execution;
}

} // namespace tessera
