#include "kinds/automata/kernel_choice.h"

#include "device/early_start.h"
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

namespace {

template <class Key, class Kernel, class Make>
ComingKernel<Kernel> started(std::mutex& mutex, std::map<Key, ComingKernel<Kernel>>& kernels,
                             const Key& key, const Make& make) {
    const std::scoped_lock lock(mutex);
    ComingKernel<Kernel>& kernel = kernels[key];
    if (!kernel.valid()) {
        kernel = compileInBackground(Compilation::Awaited, make);
    }
    return kernel;
}

/// Wide neighbourhoods have kernels that are built in, and no tree.
EarlyStart::Seconds patienceFor(const Rule& rule) {
    return rule.isLife() || std::holds_alternative<RangeRule>(rule.dynamics)
               ? EarlyStart::kNever
               : EarlyStart::patience();
}

} // namespace

std::shared_ptr<const HostKernel> KernelChoice::host(InstructionSet instructionSet) {
    const ComingKernel<HostKernel> own =
        started(mutex_, hostKernels_, instructionSet, [rule = rule_, instructionSet] {
            const auto* range = std::get_if<RangeRule>(&rule->dynamics);
            const std::shared_ptr<const HostKernel> kernel =
                range != nullptr ? makeHostRangeKernel(*range, instructionSet)
                                 : makeHostCircuitKernel(*rule, instructionSet);
            return kernel ? kernel : makeHostTreeKernel(GeneralTree(*rule));
        });
    return isReady(own, patienceFor(*rule_)) ? own.get() : makeHostChangeoverKernel(*rule_, own);
}

std::pair<std::shared_ptr<const DeviceKernel>, ComingKernel<DeviceKernel>>
KernelChoice::device(bool clip) {
    const ComingKernel<DeviceKernel> own = started(
        mutex_, deviceKernels_, {gpu().number, clip}, [rule = rule_, clip, number = gpu().number] {
            takeTurnsOnGpus(number);
            requireGpu();
            const auto* range = std::get_if<RangeRule>(&rule->dynamics);
            const std::shared_ptr<const DeviceKernel> kernel =
                range != nullptr ? makeDeviceRangeKernel(*range)
                                 : makeDeviceCircuitKernel(*rule, clip);
            return kernel ? kernel : makeDeviceTreeKernel(GeneralTree(*rule));
        });
    if (isReady(own, patienceFor(*rule_))) {
        return {own.get(), {}};
    }
    return {makeDeviceTreeKernel(GeneralTree(*rule_)), own};
}

std::shared_ptr<KernelChoice> KernelChoice::transposed() {
    const std::scoped_lock lock(mutex_);
    if (!transposed_) {
        transposed_ =
            std::make_shared<KernelChoice>(std::make_shared<const Rule>(rule_->transposed()));
    }
    return transposed_;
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
