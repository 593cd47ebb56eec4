#pragma once

#include "desktop/window/workbench.h"

namespace tessera {

/// Pauses every tab, and opens a race between backends from this one's state, which it leaves
/// alone.
void startRace(const Workbench& bench);

} // namespace tessera
