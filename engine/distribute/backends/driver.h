#pragma once

#include "model/model.h"
#include "model/simulation.h"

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

/// A row of the table in core/backend.h does not compile until it has one.
template <Backend> Driver driverOf() = delete;
template <> Driver driverOf<Backend::Reference>();
template <> Driver driverOf<Backend::Serial>();
template <> Driver driverOf<Backend::OpenMp>();
template <> Driver driverOf<Backend::Cuda>();
template <> Driver driverOf<Backend::Hybrid>();
template <> Driver driverOf<Backend::Mpi>();

} // namespace tessera
