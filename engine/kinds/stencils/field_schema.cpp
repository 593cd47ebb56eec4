#include "kinds/stencils/field_schema.h"

#include "language/source_text.h"

namespace tessera {

FieldSettings FieldSchema::defaultSettings() const {
    FieldSettings settings{std::vector<double>(parameters.size())};
    std::ranges::transform(parameters, settings.parameters.begin(), &Parameter::value);
    return settings;
}

double FieldSchema::stateBytes() const {
    double bytes = 0;
    for (const Layer& layer : layers) {
        bytes += static_cast<double>(layer.bytes());
    }
    return bytes;
}

std::vector<Index> FieldSchema::layersNamed(std::string_view name) const {
    std::vector<Index> found;
    for (Index layer = 0; layer < std::ssize(layers); ++layer) {
        if (layers[layer].field() == name) {
            found.push_back(layer);
        }
    }
    return found.empty() ? std::vector<Index>{&itemNamed("field", name, layers) - layers.data()}
                         : found;
}

Index FieldSchema::parameterNamed(std::string_view name) const {
    return &itemNamed("parameter", name, parameters) - parameters.data();
}

const Preset& FieldSchema::presetNamed(std::string_view name) const {
    return itemNamed("preset", name, presets);
}

FieldView FieldSchema::viewOf(Index layer) const {
    FieldView other = view;
    other.layer = layer;
    other.range = layer == view.layer ? view.range : std::nullopt;
    return other;
}

} // namespace tessera
