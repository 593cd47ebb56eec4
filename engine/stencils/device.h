#pragma once

#include "compute/host_compiler.h"
#include "stencils/kernels/tally.h"
#include "stencils/pass_plan.h"

#include <functional>
#include <memory>

namespace tessera::stencil {

/// Makes a plan's steps from the sources to the targets, with no use for margins. After a failure
/// it does nothing.
using Pass = std::function<void(const Call&)>;

/// A model's kernels on the CPU or a GPU, and that one's memory. Work on it happens in order.
class Device {
public:
    Device() = default;
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    virtual ~Device() = default;

    /// Zeroed. It lasts as long as the device.
    virtual std::byte* allocate(Index bytes) = 0;
    virtual void fillMargins(const MarginCall& call) = 0;
    /// Returns whether it has also filled the margins along x of what it wrote.
    virtual bool runStage(Index stage, const Call& call) = 0;
    virtual std::vector<Tally> tally(Index reduction, const Call& call) = 0;

    /// For Call::failure.
    virtual unsigned long long* failureWord() = 0;
    /// Waits for the work so far, and leaves kNoFailure in the word.
    virtual std::uint64_t takeFailure() = 0;
};

// The program must outlive what these make.

std::shared_ptr<const HostModule> compileForHost(const Program& program,
                                                 const Execution& execution);
std::unique_ptr<Device> makeHostDevice(const Program& program, const Execution& execution,
                                       std::shared_ptr<const HostModule> module);
Pass makeHostPass(const Program& program, const Execution& execution, const PassPlan& plan);

/// Only in a build with CUDA. A pass may be made on any thread that has chosen the same GPU.
std::unique_ptr<Device> makeCudaDevice(const Program& program);
Pass makeCudaPass(const Program& program, const PassPlan& plan);

} // namespace tessera::stencil
