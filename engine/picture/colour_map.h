#pragma once

#include "device/field_view.h"
#include "picture/palette.h"

namespace tessera {

/// A style for each of a field's samples: its levels, and then the theme's outline and backdrop.
std::vector<StateStyle> levelStyles(ColourMap map, const Palette& theme);

} // namespace tessera
