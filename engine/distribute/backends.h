#pragma once

#include "model/model.h"

namespace tessera {

struct BackendInfo {
    bool available;
    /// What it would run on, or why it cannot.
    std::string detail;
};

/// The first question about a backend on a GPU starts its driver, which can take a second.
BackendInfo describe(Backend backend, const Execution& settings = {});

/// "serial", or "openmp, 8 threads, static".
std::string labelOf(const Execution& execution);

/// Without the settings that its backend ignores.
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
