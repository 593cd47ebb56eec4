#pragma once

#include "stencils/stencil_simulation.h"

namespace tessera::stencil {

/// A model's kernels on the CPU or a GPU, and that one's memory. Work on it happens in order.
class Device {
public:
    Device() = default;
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    virtual ~Device() = default;

    /// Zeroed. It lasts as long as the device.
    virtual std::byte* allocate(Index bytes) = 0;
    virtual void copy(const void* from, void* to, Index bytes) = 0;

    virtual void fillMargins(const MarginCall& call) = 0;
    virtual void runStage(Index stage, const Call& call) = 0;
    /// Only on a GPU, and if the model has a DeepPass. It needs no margins.
    virtual void runDeepPass(const Call& /*call*/) {}
    /// The least `step * kComponentLimit + component` that was not finite since it was last asked.
    virtual std::optional<std::uint64_t> takeFailure() = 0;
    virtual std::vector<Tally> tally(Index reduction, const Call& call) = 0;
};

/// These throw InputError, before compiling, if so many bytes would not fit.
std::unique_ptr<Device> makeHostDevice(const Program& program, const Execution& execution,
                                       double bytes);
/// Only in a build with CUDA.
std::unique_ptr<Device> makeCudaDevice(const Program& program, double bytes);

/// The `serial`, `openmp` and `cuda` backends.
std::unique_ptr<StencilSimulation> makeCompiledSimulation(std::shared_ptr<const Program> program,
                                                          const Execution& execution);

} // namespace tessera::stencil
