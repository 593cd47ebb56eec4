#pragma once

#include "kinds/stencils/ready/ready_reader.h"
#include "stencil_models.h"

namespace tessera::test {

inline Fields startedImport(const ImportedModel& model, const Execution& execution,
                            const std::vector<Index>& size = {}) {
    Fields simulation = started({"imported.stencil", model.text}, execution, size);
    for (const auto& [name, cells] : size.empty() ? model.fields : decltype(model.fields){}) {
        simulation->write(
            wholeLayer(*simulation, simulation->program().fieldNamed(name).firstComponent), cells);
    }
    return simulation;
}

} // namespace tessera::test
