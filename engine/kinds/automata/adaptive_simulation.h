#pragma once

#include "kinds/automata/automaton.h"

namespace tessera {

inline constexpr std::string_view kDense = "dense";
inline constexpr std::string_view kTiles = "tiles";
inline constexpr std::string_view kHash = "hash";

/// Runs whichever algorithm is fastest, and moves the state as that changes. It stays on the
/// execution's backend, unless that was chosen automatically and `hash` needs the CPU.
std::unique_ptr<GridSimulation> makeAdaptiveSimulation(const Automaton& model,
                                                       const Execution& execution);

} // namespace tessera
