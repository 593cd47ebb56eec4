#pragma once

#include "model/model.h"

namespace tessera {

struct BackendInfo {
    bool available;
    /// The hardware that the backend would run on, or why it cannot run.
    std::string detail;
};

/// Tells whether a backend can run here. The first call for a GPU may take a second to start CUDA.
BackendInfo describe(Backend backend, const Execution& settings = {});

/// "serial", or "openmp, 8 threads, static".
std::string labelOf(const Execution& execution);

/// The execution without the settings that its backend ignores.
Execution essentialsOf(Execution execution);

/// The fastest backend that this machine has, with the other settings kept.
Execution fastest(Execution execution);

/// Tries the execution, then ever simpler backends, and adds a notice for each that it passes over.
void tryOrFallBack(Execution execution, std::vector<std::string>& notices,
                   const std::function<void(const Execution&)>& attempt);
std::unique_ptr<Simulation> instantiateOrFallBack(const Model& model, const Execution& execution,
                                                  std::vector<std::string>& notices,
                                                  const Interrupt& interrupt = {});

} // namespace tessera
