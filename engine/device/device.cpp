#include "device/device.h"

#include "device/gpu.h"
#include "device/host/host_memory.h"
#include "device/host/parallel_for.h"

#include <cstring>

namespace tessera {
namespace {

/// Allocations smaller than this come from the heap.
constexpr Index kSmallBytes = Index{1} << 15;

/// Shares out a range of host memory among the threads.
void inRuns(const Execution& execution, Index bytes,
            const std::function<void(Index first, Index count)>& work) {
    constexpr Index kRun = Index{1} << 18;
    parallelFor(execution, ceilDiv(bytes, kRun),
                [&](Index run, int) { work(run * kRun, std::min(kRun, bytes - run * kRun)); });
}

} // namespace

Device::Device(Execution execution, Policy policy)
    : execution_(std::move(execution)), policy_(std::move(policy)) {
    if (isGpu()) {
        requireGpu();
    }
    // Releasing a block must not throw.
    spares_.reserve(policy_.spares + 1);
}

Index Device::roomUnderLimit() const {
    return isGpu() && execution_.deviceMemory > 0 ? execution_.deviceMemory - used_
                                                  : Index{1} << 50;
}

Index Device::room() const {
    // Launches and libraries need some of a GPU's memory too.
    constexpr Index kGpuMargin = Index{64} << 20;
    const Index free =
        isGpu()
            ? availableDeviceMemory() - kGpuMargin
            : static_cast<Index>(policy_.hostShare * static_cast<double>(availableHostMemory()));
    return std::max<Index>(0, std::min(free, roomUnderLimit()));
}

void Device::requireRoom(std::string_view what, double bytes) const {
    requireMemory(what, bytes, room(), isGpu() ? "GPU memory" : "memory");
}

Memory Device::allocate(std::string_view what, double bytes, Index reserve) {
    if (bytes > static_cast<double>(roomUnderLimit())) {
        requireRoom(what, bytes);
    }
    const auto wanted = std::max<Index>(1, static_cast<Index>(bytes));
    Block block = spareOrNew(what, wanted, std::max(wanted, reserve));
    used_ += wanted;
    void* const first = block.memory.get();
    return {first, [this, wanted, kept = std::move(block)](void*) mutable {
                used_ -= wanted;
                if (kept.bytes <= policy_.largestSpare) {
                    spares_.push_back(std::move(kept));
                }
                if (spares_.size() > policy_.spares) {
                    spares_.erase(spares_.begin());
                }
            }};
}

Device::Block Device::spareOrNew(std::string_view what, Index bytes, Index reserve) {
    const auto spare = std::ranges::find_if(spares_, [&](const Block& block) {
        return reserve > bytes ? block.bytes >= bytes : block.bytes == bytes;
    });
    if (spare != spares_.end()) {
        Block found = std::move(*spare);
        spares_.erase(spare);
        return found;
    }
    Index spareBytes = 0;
    for (const Block& block : spares_) {
        spareBytes += block.bytes;
    }
    // Asking the system for its free memory takes longer than a small allocation.
    if (reserve + spareBytes > roomUnderLimit() || (bytes >= kSmallBytes && reserve > room() / 2)) {
        spares_.clear();
        requireRoom(what, static_cast<double>(bytes));
        reserve = bytes;
    }
    return {reserve, newMemory(reserve)};
}

Memory Device::newMemory(Index bytes) const {
    if (isGpu()) {
        Memory memory = allocateOnGpu(bytes);
        if (policy_.spares == 0) {
            clear(memory.get(), bytes);
        }
        return memory;
    }
    if (Memory special = policy_.hostSource ? policy_.hostSource(bytes) : nullptr) {
        return special;
    }
    if (bytes < kSmallBytes) {
        struct alignas(64) CacheLine {
            std::array<char, 64> bytes;
        };
        const auto lines = std::make_shared<std::vector<CacheLine>>(ceilDiv(bytes, 64));
        return {lines, lines->data()};
    }
    const auto buffer = std::make_shared<HostBuffer>(bytes);
    return {buffer, buffer->as<void>()};
}

void Device::clear(void* memory, Index bytes) const {
    if (isGpu()) {
        return Stream().clear(memory, bytes);
    }
    inRuns(execution_, bytes, [&](Index first, Index count) {
        std::memset(static_cast<char*>(memory) + first, 0, count);
    });
}

void Device::copy(void* to, const void* from, Index bytes) const {
    if (isGpu()) {
        return Stream().copy(to, from, bytes);
    }
    inRuns(execution_, bytes, [&](Index first, Index count) {
        std::memmove(static_cast<char*>(to) + first, static_cast<const char*>(from) + first, count);
    });
}

void Device::transfer(void* to, const void* from, Index bytes) const {
    copy(to, from, bytes);
    if (isGpu()) {
        Stream().wait();
    }
}

void Device::sample(Index count, Residence residence, Samples& samples,
                    const std::function<void(std::uint8_t*)>& paint) const {
    samples.onDevice = isGpu() && residence == Residence::Device;
    if (samples.onDevice) {
        samples.device = samples.device ? samples.device : std::make_shared<DeviceBuffer>();
        samples.device->reserve(count);
        paint(samples.device->as<std::uint8_t>());
        return Stream().wait();
    }
    samples.host.resize(count);
    if (!isGpu()) {
        return paint(samples.host.data());
    }
    samples_.reserve(count);
    paint(samples_.as<std::uint8_t>());
    Stream().download(samples_, samples.host.data(), count);
}

} // namespace tessera
