#include "model/model.h"

#include "kinds/automata/cells/growing_simulation.h"

namespace tessera {

std::vector<Index> Model::sides() const {
    return {grid().extent.width(), grid().extent.height()};
}

std::unique_ptr<Simulation> Model::instantiate(const Execution& execution) const {
    return simulationOf(*this, [execution](const Model& model, const Grid& grid) {
        return model.instantiateFixed(grid, execution);
    });
}

} // namespace tessera
