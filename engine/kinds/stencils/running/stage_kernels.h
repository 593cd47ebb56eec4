#pragma once

#include "device/device.h"
#include "device/early_start.h"
#include "device/host/host_compiler.h"
#include "kinds/stencils/kernels/tally.h"
#include "kinds/stencils/running/pass_plan.h"

#include <functional>
#include <memory>

namespace tessera::stencil {

/// Parts of the grid, each with the thread that last computed it. A GPU lists none.
using ThreadShares = std::vector<std::pair<Box, int>>;

/// Makes a plan's steps from the sources to the targets, with no use for margins. After a failure
/// it does nothing.
struct PassKernel {
    std::function<void(const Call&, ThreadShares&)> run;
    /// Whether it is a single stage, and leaves that one's `copyChainsOf` to the caller.
    bool leavesCopies = false;
    /// Whether it does read the margins along x, and fills those of its targets.
    bool usesRowEnds = false;

    explicit operator bool() const { return run != nullptr; }
};

/// A model's kernels on the CPU or a GPU. Their work happens in order.
class StageKernels : public Interface {
public:
    /// Comes before all that is done for one stage or reduction.
    virtual void prepare() {}
    virtual void fillMargins(const MarginCall& call) = 0;
    /// With no stage, it asks about the reductions.
    virtual bool readsMargins(std::optional<Index> /*stage*/) const { return true; }
    /// Returns whether it has also filled the margins along x of what it wrote.
    virtual bool runStage(Index stage, const Call& call) = 0;
    virtual std::vector<Tally> tally(Index reduction, const Call& call) = 0;

    /// For Call::failure.
    virtual unsigned long long* failureWord() = 0;
    /// Waits for the work so far, and leaves kNoFailure in the word.
    virtual std::uint64_t takeFailure() = 0;

    ThreadShares shares;
};

// The program must be optimised, and outlive what these make.

using ComingModule = std::shared_future<std::shared_ptr<const HostModule>>;
/// Waits, except under an EarlyStart.
ComingModule compileForHost(const Program& program, const Execution& execution);
/// If the module may not be ready, the program must be the one from before it was optimised.
std::unique_ptr<StageKernels> makeHostStages(const Program& plain, const Execution& execution,
                                             ComingModule module);
PassKernel makeHostPass(const Program& program, const Execution& execution, const PassPlan& plan);

PassKernel makeWavefrontPass(const Program& program, const Execution& execution,
                             const PassPlan& plan);

/// Waits, except under an EarlyStart.
std::unique_ptr<StageKernels> startCudaStages(const Program& plain, const Program& optimised,
                                              const Device& device);
/// From the compiled `cudaKernelsOf`. The word holds the failure so far.
std::unique_ptr<StageKernels> makeCudaStages(const Program& program, std::string image,
                                             DeviceBuffer word);
/// See StageKernels::takeFailure.
std::uint64_t takeFailureFrom(const DeviceBuffer& word);
/// A pass may be made on any thread that has chosen the same GPU.
PassKernel makeCudaPass(const Program& program, const PassPlan& plan);

} // namespace tessera::stencil
