#pragma once

#include "base/errors.h"
#include "base/log.h"
#include "kinds/automata/grid_layout.h"
#include "kinds/automata/rules/rule.h"

#include <future>
#include <map>
#include <mutex>

namespace tessera {

class DeviceKernel;
class DeviceModule;
class HostKernel;

/// The generations in a round, between two refreshes of a grid's margin.
Index stepsPerRefresh(const Rule& rule, const Grid& grid, const GridLayout& layout);

template <class Kernel> using ComingKernel = std::shared_future<std::shared_ptr<const Kernel>>;

/// Null if it could not be made: the run has begun, and can go on as it is.
template <class Kernel>
std::shared_ptr<const Kernel> lateKernelIn(const ComingKernel<Kernel>& coming) try {
    return coming.get();
} catch (const Error& error) {
    logProblem(std::string("the rule stays on a general kernel: ") + error.what());
    return nullptr;
}

/// Makes the kernels that suit a rule, each on first use, and keeps them for later simulations.
/// They throw UnavailableError if they need a compiler that is missing.
class KernelChoice {
public:
    explicit KernelChoice(std::shared_ptr<const Rule> rule) : rule_(std::move(rule)) {}

    const std::shared_ptr<const Rule>& rule() const { return rule_; }
    /// Under an EarlyStart, it may be one that changes over by itself.
    std::shared_ptr<const HostKernel> host(InstructionSet instructionSet);
    /// The kernel for this thread's GPU, and for passes with this value of `clip`. Under an
    /// EarlyStart, it may be a general one, and the second is then the one to change over to.
    std::pair<std::shared_ptr<const DeviceKernel>, ComingKernel<DeviceKernel>> device(bool clip);
    /// A two-state rule's build of kernels/cuda_sparse.cu, for this thread's GPU.
    std::shared_ptr<const DeviceModule> deviceTiles();

    /// The kernels of Rule::transposed.
    std::shared_ptr<KernelChoice> transposed();

private:
    std::shared_ptr<const Rule> rule_;
    std::mutex mutex_;
    std::shared_ptr<KernelChoice> transposed_;
    std::map<InstructionSet, ComingKernel<HostKernel>> hostKernels_;
    /// By the GPU's number, and `clip`.
    std::map<std::pair<int, bool>, ComingKernel<DeviceKernel>> deviceKernels_;
    std::map<int, std::shared_ptr<const DeviceModule>> tileModules_;
};

} // namespace tessera
