#pragma once

#include "desktop/window/workbench.h"

#include <QJsonObject>

namespace tessera {

/// Measures a window that has just been shown, playing for about this long, as docs/performance.md
/// describes. It draws on the grid. `sinceLaunch` was started with the program.
QJsonObject benchmarkWindow(const Workbench& bench, const Stopwatch& sinceLaunch, double seconds);

} // namespace tessera
