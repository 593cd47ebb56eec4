#pragma once

#include "kinds/stencils/compiler/program.h"

namespace tessera::stencil {

/// What a factor depends on, beside the settings.
struct FactorInputs {
    std::set<Index> layers;
    bool hasClock = false;
};

/// It looks through reductions and other transforms.
FactorInputs inputsOf(const Program& program, const Factor& factor);

} // namespace tessera::stencil
