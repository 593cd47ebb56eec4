#include "runner/flat_picture.h"

#include "arrays/array_model.h"
#include "fields/field_model.h"
#include "fields/field_simulation.h"
#include "membranes/membrane_model.h"

namespace tessera {

FieldView firstViewOf(const Model& model) {
    if (const MembraneModel* system = model.membranes()) {
        return system->viewOf(system->pictures().front());
    }
    return model.fields() != nullptr ? model.fields()->schema().view : FieldView{};
}

Region boundsOf(const Model& model, const FieldView& view) {
    if (model.membranes() != nullptr) {
        return frameOf(membrane::pictureOf(view));
    }
    if (const ArrayModel* program = model.arrays()) {
        return program->frameOf(view);
    }
    return model.fields() != nullptr ? boundsOf(model.fields()->schema(), view)
                                     : model.grid().bounds();
}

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

std::vector<Index> sidesOf(const Model& model) {
    if (const MembraneModel* system = model.membranes()) {
        return {std::ssize(system->system().objects), std::ssize(system->system().rules)};
    }
    if (const ArrayModel* program = model.arrays()) {
        const auto size = program->recipe().settings.find("n");
        return size != program->recipe().settings.end()
                   ? std::vector{static_cast<Index>(size->second)}
                   : std::vector<Index>();
    }
    const Region& extent = model.grid().extent;
    return model.fields() != nullptr ? model.fields()->schema().sides()
                                     : std::vector{extent.width(), extent.height()};
}

std::string_view workUnitOf(const Model& model, std::string_view ofCells) {
    if (model.hasGrid()) {
        return ofCells;
    }
    return model.arrays() != nullptr ? "items" : "firings";
}

bool runAlike(const Model& one, const Model& other) {
    return &one == &other || (one.fields() != nullptr && other.fields() != nullptr &&
                              &one.fields()->schema() == &other.fields()->schema());
}

} // namespace tessera
