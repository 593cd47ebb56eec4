#include "session/model_kinds.h"

#include "kinds/stencils/field_model.h"
#include "kinds/stencils/field_simulation.h"

namespace tessera {

std::vector<GridPart> partsOf(const Simulation& simulation, const FieldView& view) {
    const FieldSimulation* fields = simulation.fields();
    if (fields == nullptr) {
        return simulation.grid() != nullptr ? simulation.grid()->parts() : std::vector<GridPart>();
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

bool runAlike(const Model& one, const Model& other) {
    return &one == &other || (one.fields() != nullptr && other.fields() != nullptr &&
                              &one.fields()->schema() == &other.fields()->schema());
}

} // namespace tessera
