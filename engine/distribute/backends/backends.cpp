#include "distribute/backends/backends.h"

#include "base/errors.h"
#include "base/log.h"
#include "device/gpu.h"

#include <fmt/format.h>

#include <utility>

namespace tessera {
namespace {

template <std::size_t... kRows> auto driversOf(std::index_sequence<kRows...> /*rows*/) {
    return std::array{driverOf<kBackends[kRows]>()...};
}

const Driver& driverFor(Backend backend) {
    static const std::array drivers = driversOf(std::make_index_sequence<kBackends.size()>());
    return drivers.at(static_cast<std::size_t>(backend));
}

} // namespace

BackendInfo describe(Backend backend, const Execution& settings) {
    return driverFor(backend).describe(settings);
}

std::string labelOf(const Execution& execution) {
    const std::string name(nameOf(execution.backend));
    const auto settingsText = driverFor(execution.backend).settingsText;
    return settingsText != nullptr ? name + ", " + settingsText(execution) : name;
}

Execution essentialsOf(const Execution& execution) {
    Execution kept{.backend = execution.backend,
                   .instructionSet = execution.instructionSet,
                   .skip = execution.skip,
                   .deviceMemory = execution.deviceMemory};
    if (const auto keepSettings = driverFor(execution.backend).keepSettings) {
        keepSettings(execution, kept);
    }
    return kept;
}

Execution fastest(Execution execution) {
    execution.backend = gpu().available() ? Backend::Cuda : Backend::OpenMp;
    execution.automatic = true;
    return execution;
}

std::unique_ptr<Simulation> instantiateOn(const Model& model, const Execution& execution,
                                          const Interrupt& interrupt) {
    return driverFor(execution.backend).instantiate(model, execution, interrupt);
}

void tryOrFallBack(Execution execution, std::vector<std::string>& notices,
                   const std::function<void(const Execution&)>& attempt) {
    const auto passOver = [&](const Error& error, Backend next) {
        notices.push_back(fmt::format("running on {} instead of {}: {}", nameOf(next),
                                      nameOf(execution.backend), error.what()));
        logProblem(notices.back());
        execution.backend = next;
    };
    if (rowOf(execution.backend).home != Home::Host) {
        try {
            return attempt(execution);
        } catch (const Error& error) {
            passOver(error, Backend::OpenMp);
        }
    }
    try {
        return attempt(execution);
    } catch (const UnavailableError& error) {
        passOver(error, Backend::Reference);
    }
    attempt(execution);
}

std::unique_ptr<Simulation> instantiateOrFallBack(const Model& model, const Execution& execution,
                                                  std::vector<std::string>& notices,
                                                  const Interrupt& interrupt) {
    std::unique_ptr<Simulation> simulation;
    tryOrFallBack(execution, notices, [&](const Execution& tried) {
        simulation = instantiateOn(model, tried, interrupt);
    });
    return simulation;
}

} // namespace tessera
