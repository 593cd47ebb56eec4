#pragma once

#include "kinds/automata/formats/pattern.h"
#include "model/kind.h"

namespace tessera {

/// For a pattern that has been read already.
Scenario scenarioOf(Pattern pattern, const ModelOptions& options);

} // namespace tessera
