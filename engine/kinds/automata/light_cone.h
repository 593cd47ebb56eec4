#pragma once

#include "model/scenario.h"

namespace tessera {

/// Checks a backend against `reference` on a grid too large for `reference` to step: on windows at
/// the corners, the sides and the centre, each stepped with all the cells that can influence it.
bool agreesOnLightCones(const Scenario& scenario, const Execution& execution);

} // namespace tessera
