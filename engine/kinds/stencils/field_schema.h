#pragma once

#include "fields/cell_array.h"
#include "model/capabilities.h"

#include <map>
#include <span>
#include <vector>

namespace tessera {

/// A number in each cell: a field, or one element of a field of arrays.
struct Layer {
    enum class Role {
        /// A part of the state.
        Stored,
        /// Computed from those whenever it is looked at.
        View,
        /// Holds a stage of a scheme, within a step. These come last, and have no names.
        Scratch
    };

    /// "u", or "f(3)"
    std::string name;
    Storage storage = Storage::F32;
    FieldShape shape;
    Role role = Role::Stored;

    bool isStored() const { return role == Role::Stored; }
    std::string field() const { return name.substr(0, name.find('(')); }
    Index bytes() const { return shape.cells() * bytesOf(storage); }
};

struct Parameter {
    std::string name;
    double value = 0;
    std::optional<ValueRange> range;
};

struct Preset {
    std::string name;
    /// By parameter.
    std::map<Index, double> values;
};

/// What can change while a model runs, with nothing compiled anew.
struct FieldSettings {
    std::vector<double> parameters;
    std::uint64_t seed = 1;

    bool operator==(const FieldSettings&) const = default;
};

/// What a model's text says of it.
struct FieldSchema {
    std::string title;
    std::string about;
    FieldShape grid;
    int dimensions = 0;
    /// "torus", or "torus,plane"
    std::string edgeNames;
    std::vector<Layer> layers;
    std::vector<Parameter> parameters;
    std::vector<Preset> presets;
    /// How it is shown, painted and played at first. The pace is in steps a second.
    FieldView view;
    Brush brush;
    Index pace = 250;
    /// Whether it has an `evolve`.
    bool hasTime = false;

    /// One for each of the grid's axes.
    std::vector<Index> sides() const { return {grid.size.begin(), grid.size.begin() + dimensions}; }
    FieldSettings defaultSettings() const;
    double stateBytes() const;
    /// All but the scratch ones.
    std::span<const Layer> namedLayers() const;
    /// Throws InputError for a view.
    void requireStored(Index layer) const;

    // The next three throw InputError, with a suggestion, for an unknown name. `layersNamed` gives
    // the one layer of that name, or every layer of a field of arrays.
    std::vector<Index> layersNamed(std::string_view name) const;
    Index parameterNamed(std::string_view name) const;
    const Preset& presetNamed(std::string_view name) const;

    /// The model's own view if it shows this layer, and otherwise one with an automatic range.
    FieldView viewOf(Index layer) const;
};

} // namespace tessera
