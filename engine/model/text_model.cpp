#include "model/text_model.h"

#include "base/errors.h"
#include "kinds/automata/cells/grid_simulation.h"

namespace tessera {

std::shared_ptr<const Model> TextModel::on(const Grid& /*grid*/) const {
    throw InputError(hasGrid() ? "only its text can give " + name() + " another grid"
                               : name() + " has no grid");
}

std::unique_ptr<GridSimulation> TextModel::instantiateFixed(const Grid& /*grid*/,
                                                            const Execution& /*execution*/) const {
    throw InputError(name() + " is no automaton");
}

} // namespace tessera
