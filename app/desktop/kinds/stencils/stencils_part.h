#pragma once

#include "desktop/kinds/kind_part.h"

namespace tessera {

KindPart stencilsPart();

} // namespace tessera
