#include "device/host/host_memory.h"

#include "base/errors.h"
#include "base/text.h"
#include "device/host/control_groups.h"

#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include <atomic>
#include <limits>
#include <tuple>

namespace tessera {
namespace {

constexpr Index kUnlimited = std::numeric_limits<Index>::max();

/// The bytes left under one of this process's limits. `used` names the figure counted against it.
Index roomUnder(int resource, std::string_view used) {
    rlimit limit{};
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) {
        return kUnlimited;
    }
    return static_cast<Index>(limit.rlim_cur) -
           kernelFigure("/proc/self/status", used).value_or(0) * 1024;
}

/// The bytes left of the memory that other processes draw on too.
Index sharedRoom() {
    const auto kibibytes = kernelFigure("/proc/meminfo", "MemAvailable:");
    return std::min(kibibytes ? *kibibytes * 1024 : kUnlimited,
                    controlGroupRoom().value_or(kUnlimited));
}

/// The most that this process may have resident, if it shares the machine with other ranks.
std::atomic<Index>& fairShare() {
    static constinit std::atomic<Index> bytes = kUnlimited;
    return bytes;
}

} // namespace

Index availableHostMemory() {
    const Index share = fairShare();
    return std::max<Index>(
        0,
        std::min({sharedRoom(), roomUnder(RLIMIT_AS, "VmSize:"), roomUnder(RLIMIT_DATA, "VmData:"),
                  share == kUnlimited ? share : share - residentHostMemory()}));
}

void shareMemoryAmong(int processes) {
    if (processes > 1) {
        fairShare() = residentHostMemory() + sharedRoom() / processes;
    }
}

Index residentHostMemory() {
    return kernelFigure("/proc/self/status", "VmRSS:").value_or(0) * 1024;
}

void requireMemory(std::string_view what, double needed, Index available, std::string_view kind) {
    if (needed > static_cast<double>(available)) {
        const std::string room = formatBytes(static_cast<double>(available));
        throw MemoryError(fmt::format("{} needs {}{} of {}, but only {} is available", what,
                                      formatBytes(needed) == room ? "over " : "",
                                      formatBytes(needed), kind, room));
    }
}

HostBuffer::HostBuffer(Index bytes) {
    resize(bytes);
}

void HostBuffer::resize(Index bytes) {
    // Clearing one huge page costs less than the faults on a sixteenth as many small ones.
    constexpr Index kHugePage = Index{2} << 20;
    const auto size = static_cast<std::size_t>(
        bytes < kHugePage / 16 ? bytes : ceilDiv(bytes, kHugePage) * kHugePage);
    void* memory =
        memory_ ? mremap(memory_.get(), memory_.get_deleter().bytes, size, MREMAP_MAYMOVE)
                : mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) {
        throw MemoryError(fmt::format("cannot allocate {}: {}",
                                      formatBytes(static_cast<double>(bytes)),
                                      systemMessage(errno)));
    }
    std::ignore = memory_.release();
    memory_ = {memory, Unmap{size}};
    // Tiles walk down columns, a small page per row. This is advice: a refusal only costs speed.
    madvise(memory, size, MADV_HUGEPAGE);
}

void HostBuffer::Unmap::operator()(void* memory) const {
    munmap(memory, bytes);
}

} // namespace tessera
