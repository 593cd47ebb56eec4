#include "base/text.h"
#include "device/gpu.h"
#include "distribute/backends/driver.h"
#include "distribute/hybrid_simulation.h"

#include <fmt/format.h>

namespace tessera {
namespace {

BackendInfo describeHybrid(const Execution& settings) {
    if (!settings.devices.empty()) {
        return {true, formatCount(std::ssize(settings.devices), "device") + " on one grid"};
    }
    if (!gpu().available()) {
        return {false, gpu().problem};
    }
    return {true, formatCount(gpu().count, "GPU") + " and the CPU, on one grid"};
}

std::unique_ptr<Simulation> instantiateHybrid(const Model& model, const Execution& execution,
                                              const Interrupt& /*interrupt*/) {
    return model.hasGrid() ? makeHybridSimulation(model, execution) : model.instantiate(execution);
}

std::string devicesText(const Execution& execution) {
    std::vector<std::string_view> names;
    for (const Backend device : hybridDevices(execution)) {
        names.push_back(nameOf(device));
    }
    return fmt::to_string(fmt::join(names, " + "));
}

void keepDevices(const Execution& from, Execution& kept) {
    kept.threads = from.threads;
    kept.schedule = from.schedule;
    kept.devices = from.devices;
    kept.split = from.split;
}

} // namespace

template <> Driver driverOf<Backend::Hybrid>() {
    return {describeHybrid, instantiateHybrid, devicesText, keepDevices};
}

} // namespace tessera
