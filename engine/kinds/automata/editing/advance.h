#pragma once

#include "kinds/automata/automaton.h"
#include "kinds/automata/cells/clipping.h"

namespace tessera {

// One step of a part of a pattern, as in Golly. The count of generations stays as it is. Regions
// count through the lens.

/// The cells a generation later, alone on a plane. The box grows to hold them.
Clipping advanced(const Automaton& model, const Clipping& cells, const BigCount& generation);

/// The region steps as if nothing else lived. Births outside it are dropped.
Edit advanceInsideEdit(std::shared_ptr<const Automaton> model, const Region& region,
                       const Lens& lens);

/// All else steps as if the region were empty, and the region stays as it is.
Edit advanceOutsideEdit(const Region& region, const Lens& lens);

} // namespace tessera
