#pragma once

#include "desktop/window/workbench.h"

namespace tessera {

/// Identifies the selection, or else the whole pattern, and shows what it is.
void showIdentity(const Workbench& bench);

} // namespace tessera
