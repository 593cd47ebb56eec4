#pragma once

#include "kinds/stencils/field_simulation.h"

namespace tessera {

/// The arrows or streamlines of the viewport's flow, for its picture. They are planned on the host,
/// from a coarse lattice of the cells, since each streamline must make way for those before it.
std::vector<Stroke> strokesOfFlow(const FieldSimulation& fields, const Viewport& viewport,
                                  const FieldPicture& picture);

} // namespace tessera
