#include "runner/flat_picture.h"

#include "fields/field_model.h"
#include "fields/field_simulation.h"

namespace tessera {

Region boundsOf(const Model& model, const FieldView& view) {
    return model.fields() != nullptr ? boundsOf(model.fields()->schema(), view)
                                     : model.grid().bounds();
}

std::vector<GridPart> partsOf(const Simulation& simulation, const FieldView& view) {
    const FieldSimulation* fields = simulation.fields();
    if (fields == nullptr) {
        return simulation.grid()->parts();
    }
    std::vector<GridPart> parts;
    for (const auto& [box, backend] : fields->parts()) {
        const Region region = regionShowing(fields->schema(), view, box);
        if (region.empty() || region.left > 0) {
            return {};
        }
        parts.push_back({region, backend});
    }
    return parts;
}

std::vector<Index> sidesOf(const Model& model) {
    const Region& extent = model.grid().extent;
    return model.fields() != nullptr ? model.fields()->schema().sides()
                                     : std::vector{extent.width(), extent.height()};
}

bool runAlike(const Model& one, const Model& other) {
    return &one == &other || (one.fields() != nullptr && other.fields() != nullptr &&
                              &one.fields()->schema() == &other.fields()->schema());
}

} // namespace tessera
