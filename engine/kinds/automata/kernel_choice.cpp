#include "kinds/automata/kernel_choice.h"

#include "kinds/automata/cpu/host_kernel.h"
#include "kinds/automata/cuda/device_kernel.h"
#include "kinds/automata/kernel_sources.h"

namespace tessera {

Index stepsPerRefresh(const Rule& rule, const Grid& grid, const GridLayout& layout) {
    // Past a twisted edge the margin is a mirror image, which must go on as its original does.
    const bool marginKeepsUp = grid.edges == Edges::Klein
                                   ? rule.isSameInMirror(grid.twisted == Axis::X)
                                   : !grid.joinsEdges() || grid.tilesThePlane();
    return marginKeepsUp ? layout.marginRows / rule.radius() : 1;
}

std::shared_ptr<const HostKernel> KernelChoice::host(InstructionSet instructionSet) {
    const std::scoped_lock lock(mutex_);
    std::shared_ptr<const HostKernel>& kernel = hostKernels_[instructionSet];
    if (!kernel) {
        const auto* range = std::get_if<RangeRule>(&rule_->dynamics);
        kernel = range != nullptr ? makeHostRangeKernel(*range, instructionSet)
                                  : makeHostCircuitKernel(*rule_, instructionSet);
    }
    if (!kernel) {
        kernel = makeHostTreeKernel(std::get<TreeRule>(rule_->dynamics));
    }
    return kernel;
}

std::shared_ptr<const DeviceKernel> KernelChoice::device(bool clip) {
    const std::scoped_lock lock(mutex_);
    std::shared_ptr<const DeviceKernel>& kernel = deviceKernels_[{gpu().number, clip}];
    if (!kernel) {
        const auto* range = std::get_if<RangeRule>(&rule_->dynamics);
        kernel = range != nullptr ? makeDeviceRangeKernel(*range)
                                  : makeDeviceCircuitKernel(*rule_, clip);
    }
    if (!kernel) {
        kernel = makeDeviceTreeKernel(std::get<TreeRule>(rule_->dynamics));
    }
    return kernel;
}

std::shared_ptr<const DeviceModule> KernelChoice::deviceTiles() {
    const std::scoped_lock lock(mutex_);
    std::shared_ptr<const DeviceModule>& module = tileModules_[gpu().number];
    if (!module) {
        module = std::make_shared<DeviceModule>(
            rule_->isLife()
                ? builtInImage("cuda_sparse")
                : compileForDevice(cudaTileSource(programFor(*rule_, GateSet::ThreeInput).value()),
                                   gpu().architecture));
    }
    return module;
}

} // namespace tessera
