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

/// What ran, and its state at the end.
struct RunSubject {
    /// "rule" or "model".
    std::string_view kind;
    std::string name;
    std::vector<Index> size;
    std::string edges;
    Values values;
    std::uint64_t checksum = 0;
    /// In 3-D, their rows are slices.
    std::vector<GridPart> parts;
    /// What its speed counts.
    std::string_view unit = "cell updates";
};

RunSubject subjectOf(const Model& model, const Simulation& simulation);

void printRunJson(const RunSubject& subject, const Simulation& simulation, const RunCosts& costs);
void printRunText(const RunSubject& subject, const Simulation& simulation, const RunCosts& costs);

} // namespace tessera
