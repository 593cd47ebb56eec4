#pragma once

#include "device/execution.h"
#include "device/gpu_runtime.h"

#include <atomic>
#include <limits>
#include <vector>

namespace tessera {

struct MemoryUse {
    Index host = 0;
    Index device = 0;

    MemoryUse operator+(const MemoryUse& other) const {
        return {host + other.host, device + other.device};
    }
};

/// The host or a GPU, as one simulation uses it: its memory, and the order of its work. Kernels are
/// run by `parallelFor` on the host, and by a Stream on a GPU.
class Device {
public:
    struct Policy {
        /// How many released allocations to keep for reuse, because fresh memory is slow.
        std::size_t spares = 0;
        Index largestSpare = std::numeric_limits<Index>::max();
        /// The share of the host's free memory that may be taken.
        double hostShare = 1;
        /// An optional allocator of host memory. If it returns null, the usual one is used.
        std::function<Memory(Index bytes)> hostSource;
    };

    /// A GPU for `cuda`, and otherwise the host. Throws UnavailableError if there is no GPU.
    Device(Execution execution, Policy policy);
    explicit Device(Execution execution) : Device(std::move(execution), Policy()) {}

    const Execution& execution() const { return execution_; }
    bool isGpu() const { return execution_.backend == Backend::Cuda; }
    /// The bytes that could still be allocated.
    Index room() const;
    /// Throws MemoryError, saying that `what` needs more than there is.
    void requireRoom(std::string_view what, double bytes) const;
    /// The bytes in use, not counting spares. Any thread may ask.
    MemoryUse memory() const { return isGpu() ? MemoryUse{0, used_} : MemoryUse{used_, 0}; }

    /// The memory must not outlive the device, and is zeroed only if the policy has no spares. For
    /// growing data, up to `reserve` bytes are set aside so that a larger request can reuse them.
    Memory allocate(std::string_view what, double bytes, Index reserve = 0);
    void clear(void* memory, Index bytes) const;
    /// Copies within this device's memory. On a GPU the copy is only queued.
    void copy(void* to, const void* from, Index bytes) const;
    /// Copies between this device's memory and the host's, in either direction, and waits.
    void transfer(void* to, const void* from, Index bytes) const;
    /// Has `paint` write `count` samples to this device's memory. They end up in `samples`: on the
    /// GPU if this is one and `residence` asks for that, and otherwise on the host.
    void sample(Index count, Residence residence, Samples& samples,
                const std::function<void(std::uint8_t*)>& paint) const;

private:
    struct Block {
        Index bytes;
        Memory memory;
    };

    Index roomUnderLimit() const;
    Block spareOrNew(std::string_view what, Index bytes, Index reserve);
    Memory newMemory(Index bytes) const;

    Execution execution_;
    Policy policy_;
    std::vector<Block> spares_;
    std::atomic<Index> used_ = 0;
    mutable DeviceBuffer samples_;
};

} // namespace tessera
