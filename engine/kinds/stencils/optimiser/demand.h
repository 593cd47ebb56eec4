#pragma once

#include "kinds/stencils/compiler/program.h"
#include "model/capabilities.h"

namespace tessera::stencil {

/// The least that a step of an optimised program must compute and move, for each cell.
Demanding::Demand demandOf(const Program& program);

} // namespace tessera::stencil
