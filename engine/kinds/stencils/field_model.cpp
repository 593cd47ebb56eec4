#include "kinds/stencils/field_model.h"

#include "base/errors.h"
#include "kinds/stencils/projection.h"

#include <cmath>

namespace tessera {

FieldModel::FieldModel(std::shared_ptr<const FieldSchema> schema, FieldRecipe recipe,
                       FieldSettings settings)
    : schema_(std::move(schema)), recipe_(std::move(recipe)), settings_(std::move(settings)) {
    setFrame({0, 0, schema_->grid.size[0], schema_->grid.size[1]});
    for (std::size_t index = 0; index < schema_->parameters.size(); ++index) {
        double& value = settings_.parameters.at(index);
        if (!std::isfinite(value)) {
            throw InputError(schema_->parameters[index].name + " must be a finite number");
        }
        value = std::isnormal(value) ? value : 0;
    }
}

Region FieldModel::frameOf(const FieldView& view) const {
    return boundsOf(*schema_, view);
}

} // namespace tessera
