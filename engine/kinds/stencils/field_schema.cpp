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
        bytes += layer.isStored() ? static_cast<double>(layer.bytes()) : 0;
    }
    return bytes;
}

std::span<const Layer> FieldSchema::namedLayers() const {
    return {layers.begin(), std::ranges::find(layers, Layer::Role::Scratch, &Layer::role)};
}

void FieldSchema::requireStored(Index layer) const {
    if (!layers[layer].isStored()) {
        throw InputError(layers[layer].name +
                         " is a view, which follows from the fields: change one of those");
    }
}

std::vector<Index> FieldSchema::layersNamed(std::string_view name) const {
    std::vector<Index> found;
    for (Index layer = 0; layer < std::ssize(namedLayers()); ++layer) {
        if (layers[layer].field() == name) {
            found.push_back(layer);
        }
    }
    return found.empty()
               ? std::vector<Index>{&itemNamed("field", name, namedLayers()) - layers.data()}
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
    other.level = layer == view.layer ? view.level : std::nullopt;
    return other;
}

} // namespace tessera
