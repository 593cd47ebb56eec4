#pragma once

#include "device/execution.h"
#include "picture/palette.h"

#include <QColor>

namespace tessera {

/// Fusion, the one style that follows the palette on every desktop, with a few changes.
void installStyle();
void applyTheme(bool dark);

/// A backend's colour in every chart and table. Colour-blind eyes can tell them apart in any theme.
QColor backendColour(Backend backend);
/// As the window spells it: "OpenMP".
QString backendTitle(Backend backend);
/// "OpenMP, 8 threads, static"
QString executionTitle(const Execution& execution);
/// "93% skipped". Rounded down, so that 100% means all.
QString skippedText(double share);

/// "Aurora, by age"
QString paletteTitle(const Palette& colours);

} // namespace tessera
