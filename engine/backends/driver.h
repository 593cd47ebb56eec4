#pragma once

#include "core/model.h"
#include "core/simulation.h"

namespace tessera {

struct BackendInfo {
    bool available;
    /// What it would run on, or why it cannot.
    std::string detail;
};

/// All that is particular to one backend. See backends.h for what the functions mean.
struct Driver {
    BackendInfo (*describe)(const Execution& settings);
    std::unique_ptr<Simulation> (*instantiate)(const Model& model, const Execution& execution,
                                               const Interrupt& interrupt);
    /// For a backend with settings of its own: these say them, and copy them.
    std::string (*settingsText)(const Execution& execution) = nullptr;
    void (*keepSettings)(const Execution& from, Execution& kept) = nullptr;
};

/// A file in this folder specialises it for each row of the table in core/backend.h.
template <Backend> Driver driverOf();

} // namespace tessera
