#include "fields/field_model.h"

#include "core/errors.h"
#include "core/grid_simulation.h"

#include <cmath>

namespace tessera {

FieldModel::FieldModel(std::shared_ptr<const FieldSchema> schema, FieldRecipe recipe,
                       FieldSettings settings)
    : schema_(std::move(schema)), recipe_(std::move(recipe)), settings_(std::move(settings)),
      grid_{{0, 0, schema_->grid.size[0], schema_->grid.size[1]}, Edges::Plane} {
    for (std::size_t index = 0; index < schema_->parameters.size(); ++index) {
        double& value = settings_.parameters.at(index);
        if (!std::isfinite(value)) {
            throw InputError(schema_->parameters[index].name + " must be a finite number");
        }
        value = std::isnormal(value) ? value : 0;
    }
}

std::shared_ptr<const Model> FieldModel::on(const Grid& /*grid*/) const {
    throw InputError("only its text can give " + name() + " another grid");
}

std::unique_ptr<GridSimulation> FieldModel::instantiateFixed(const Grid& /*grid*/,
                                                             const Execution& /*execution*/) const {
    throw InputError(name() + " has fields of numbers, and no states");
}

} // namespace tessera
