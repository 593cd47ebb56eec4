#pragma once

#include "device/execution.h"

#include <QColor>

namespace tessera {

/// Fusion, the one style that follows the palette on every desktop, with a few changes.
void installStyle();
void applyTheme(bool dark);

/// The same in every chart and table. They stay distinct for colour-blind eyes, in both themes.
QColor backendColour(Backend backend);
/// As the window spells it: "OpenMP".
QString backendTitle(Backend backend);
/// "OpenMP, 8 threads, static"
QString executionTitle(const Execution& execution);
/// "93% skipped". Rounded down, so that 100% means all.
QString skippedText(double share);

} // namespace tessera
