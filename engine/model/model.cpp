#include "model/model.h"

#include "device/early_start.h"
#include "model/kind.h"
#include "model/saving.h"

#include <fmt/format.h>

namespace tessera {

void Model::requireAlgorithm(const Execution& execution) const {
    if (!execution.algorithm.empty() &&
        std::ranges::count(algorithms(), execution.algorithm) == 0) {
        throw InputError(fmt::format("{} has no algorithm {}: choose {}", name(),
                                     inQuotes(execution.algorithm), formatChoices(algorithms())));
    }
    if (const std::string obstacle = obstacleTo(execution.algorithm, execution.backend);
        !obstacle.empty()) {
        throw InputError(obstacle);
    }
}

std::unique_ptr<Simulation> Model::instantiate(const Execution& execution,
                                               const Interrupt& interrupt) const {
    // A backend that Tessera chose gives way to an algorithm that the user chose.
    if (execution.automatic && execution.backend == Backend::Cuda &&
        !obstacleTo(execution.algorithm, execution.backend).empty()) {
        Execution onCpu = execution;
        onCpu.backend = Backend::OpenMp;
        return instantiate(onCpu, interrupt);
    }
    requireAlgorithm(execution);
    // Devices that share a grid are timed against each other.
    const EarlyStart start(rowOf(execution.backend).isDevice ? EarlyStart::patience()
                                                             : EarlyStart::kNever);
    return rowOf(execution.backend).isDevice ? makeOnDevice(execution)
                                             : makeShared(execution, interrupt);
}

std::unique_ptr<Simulation> Model::makeShared(const Execution& execution,
                                              const Interrupt& /*interrupt*/) const {
    throw UnavailableError(fmt::format("{} runs on one device, and not on {}", kind_.facts().noun,
                                       nameOf(execution.backend)));
}

std::string Model::inherit(const Model& /*before*/, const Simulation& /*from*/, Simulation& /*to*/,
                           Inherited /*what*/) const {
    throw InputError(fmt::format("{} cannot be changed while it runs", kind_.facts().noun));
}

std::vector<Format> Model::formats() const {
    return {
        {"Tessera snapshot", ".tessera", std::bind_front(saveSnapshot, std::cref(*this)), true}};
}

void Scenario::applyTo(Simulation& empty, const Interrupt& interrupt) const {
    fill(empty);
    if (catchUp) {
        catchUp(empty, interrupt);
    }
    empty.setGeneration(generation);
}

std::unique_ptr<Simulation> Scenario::start(const Execution& execution) const {
    std::unique_ptr<Simulation> simulation = model->instantiate(execution);
    applyTo(*simulation);
    return simulation;
}

Scenario startOf(std::shared_ptr<const Model> model) {
    return {.model = std::move(model), .fill = &Simulation::restart};
}

} // namespace tessera
