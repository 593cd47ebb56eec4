#pragma once

#include "kinds/automata/grid_layout.h"
#include "kinds/automata/rules/rule.h"

#include <map>
#include <mutex>

namespace tessera {

class DeviceKernel;
class DeviceModule;
class HostKernel;

/// The generations in a round, between two refreshes of a grid's margin.
Index stepsPerRefresh(const Rule& rule, const Grid& grid, const GridLayout& layout);

/// Makes the kernels that suit a rule, each on first use, and keeps them for later simulations.
/// They throw UnavailableError if they need a compiler that is missing.
class KernelChoice {
public:
    explicit KernelChoice(std::shared_ptr<const Rule> rule) : rule_(std::move(rule)) {}

    const std::shared_ptr<const Rule>& rule() const { return rule_; }
    std::shared_ptr<const HostKernel> host(InstructionSet instructionSet);
    /// The kernel for this thread's GPU, and for passes with this value of `clip`.
    std::shared_ptr<const DeviceKernel> device(bool clip);
    /// A two-state rule's build of kernels/cuda_sparse.cu, for this thread's GPU.
    std::shared_ptr<const DeviceModule> deviceTiles();

private:
    std::shared_ptr<const Rule> rule_;
    std::mutex mutex_;
    std::map<InstructionSet, std::shared_ptr<const HostKernel>> hostKernels_;
    /// By the GPU's number, and `clip`.
    std::map<std::pair<int, bool>, std::shared_ptr<const DeviceKernel>> deviceKernels_;
    std::map<int, std::shared_ptr<const DeviceModule>> tileModules_;
};

} // namespace tessera
