#pragma once

#include "cli/run_host.h"

namespace tessera {

/// What a run measured outside its simulation.
struct RunCosts {
    Index steps = 0;
    double fill = 0;
    double output = 0;
    double total = 0;
    std::optional<TeamReport> team;
};

void printRunJson(const Model& model, const Simulation& simulation, const RunCosts& costs);
void printRunText(const Model& model, const Simulation& simulation, const RunCosts& costs);

} // namespace tessera
