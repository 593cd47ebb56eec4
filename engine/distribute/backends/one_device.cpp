// The backends that run a model's own kernels, on one processor or one GPU.

#include "base/text.h"
#include "device/gpu.h"
#include "device/host/processor.h"
#include "distribute/backends/driver.h"
#include "kinds/automata/blocks/streamed_simulation.h"
#include "kinds/automata/cells/growing_simulation.h"

#include <fmt/format.h>

namespace tessera {
namespace {

std::unique_ptr<Simulation> instantiateOnDevice(const Model& model, const Execution& execution,
                                                const Interrupt& /*interrupt*/) {
    if (!model.hasStates()) {
        return model.instantiate(execution);
    }
    return simulationOf(model, [execution](const Model& held, const Grid& grid) {
        return residentOrStreamed(held, grid, execution);
    });
}

BackendInfo describeReference(const Execution& /*settings*/) {
    return {true, "one thread, a cell at a time"};
}

BackendInfo describeSerial(const Execution& /*settings*/) {
    return {true, fmt::format("one thread, {}", nameOf(widestInstructionSet()))};
}

BackendInfo describeOpenMp(const Execution& /*settings*/) {
    return {true, fmt::format("{}, {}", formatCount(coreCount(), "thread"),
                              nameOf(widestInstructionSet()))};
}

std::string threadsText(const Execution& execution) {
    return fmt::format("{}{}, {}", execution.automatic ? "up to " : "",
                       formatCount(resolved(execution).threads, "thread"),
                       nameOf(execution.schedule));
}

void keepThreads(const Execution& from, Execution& kept) {
    kept.threads = from.threads;
    kept.schedule = from.schedule;
    kept.automatic = from.automatic;
}

BackendInfo describeCuda(const Execution& /*settings*/) {
    const Gpu& device = gpu();
    if (!device.available()) {
        return {false, device.problem};
    }
    return {true, fmt::format("{}, sm_{}, {}", device.name, device.architecture,
                              formatBytes(static_cast<double>(device.memory)))};
}

} // namespace

template <> Driver driverOf<Backend::Reference>() {
    return {describeReference, instantiateOnDevice};
}

template <> Driver driverOf<Backend::Serial>() {
    return {describeSerial, instantiateOnDevice};
}

template <> Driver driverOf<Backend::OpenMp>() {
    return {describeOpenMp, instantiateOnDevice, threadsText, keepThreads};
}

template <> Driver driverOf<Backend::Cuda>() {
    return {describeCuda, instantiateOnDevice};
}

} // namespace tessera
