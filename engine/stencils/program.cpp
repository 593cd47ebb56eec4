#include "stencils/program.h"

#include "core/errors.h"
#include "core/text.h"

#include <fmt/format.h>

namespace tessera::stencil {
namespace {

template <class Item>
const Item& itemNamed(std::string_view what, std::string_view name,
                      const std::vector<Item>& items) {
    std::vector<std::string> names;
    for (const Item& item : items) {
        if (item.name == name) {
            return item;
        }
        names.push_back(item.name);
    }
    throw InputError(
        fmt::format("there is no {} {}{}", what, inQuotes(name), suggestionFor(name, names)));
}

} // namespace

std::vector<NodeId> Stage::roots() const {
    std::vector<NodeId> ids;
    ids.reserve(writes.size());
    for (const auto& [component, id] : writes) {
        ids.push_back(id);
    }
    return ids;
}

const Field& Program::fieldNamed(std::string_view name) const {
    return itemNamed("field", name, fields);
}

Index Program::parameterNamed(std::string_view name) const {
    return &itemNamed("parameter", name, parameters) - parameters.data();
}

const Preset& Program::presetNamed(std::string_view name) const {
    return itemNamed("preset", name, presets);
}

std::string Program::nameOfComponent(Index component) const {
    const Field& field = fieldOf(component);
    return field.firstElement ? fmt::format("{}({})", field.name,
                                            *field.firstElement + component - field.firstComponent)
                              : field.name;
}

} // namespace tessera::stencil
