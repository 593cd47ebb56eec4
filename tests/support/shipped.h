#pragma once

#include "kinds/arrays/array_simulation.h"
#include "kinds/membranes/membrane_simulation.h"
#include "kinds/stencils/stencil_model.h"
#include "model/kind.h"

namespace tessera::test {

// The shipped files by their names, in the forms that each kind's own classes take.

inline SourceText shippedText(const std::string& name) {
    return shippedSource(name).value().text();
}

inline array::Recipe shippedProgram(const std::string& name) {
    return {name + ".mo", shippedText(name).text()};
}

inline std::shared_ptr<const MembraneModel> shippedSystem(const std::string& name) {
    return std::dynamic_pointer_cast<const MembraneModel>(
        loadScenario(shippedSource(name).value(), {}).model);
}

inline Scenario programScenario(array::Recipe recipe, const std::vector<Index>& sides = {}) {
    recipe.setSize(sides);
    return startOf(std::make_shared<ArrayModel>(std::move(recipe)));
}

} // namespace tessera::test
