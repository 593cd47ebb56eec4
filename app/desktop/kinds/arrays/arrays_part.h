#pragma once

#include "desktop/kinds/kind_part.h"

namespace tessera {

KindPart arraysPart();

} // namespace tessera
