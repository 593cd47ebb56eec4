#include "model/scenario.h"

namespace tessera {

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
