#pragma once

#include "language/source_text.h"
#include "stencils/graph.h"

#include <optional>

namespace tessera::stencil {

inline constexpr Index kSideLimit = Index{1} << 40;
inline constexpr Index kOffsetLimit = 128;
/// For the arithmetic of one block.
inline constexpr std::size_t kOperationLimit = 10'000;

/// What a neighbour beyond the grid is.
enum class Edge { Torus, Plane, NoFlux };
enum class Storage { U8, I32, I64, F32, F64 };

inline constexpr std::array kEdgeKinds{Edge::Torus, Edge::Plane, Edge::NoFlux};
inline constexpr std::array kStorages{Storage::U8, Storage::I32, Storage::I64, Storage::F32,
                                      Storage::F64};

constexpr std::string_view nameOf(Edge edge) {
    return std::array{"torus", "plane", "noflux"}.at(static_cast<std::size_t>(edge));
}
constexpr std::string_view nameOf(Storage storage) {
    return std::array{"u8", "i32", "i64", "f32", "f64"}.at(static_cast<std::size_t>(storage));
}
constexpr Index bytesOf(Storage storage) {
    return std::array{1, 4, 8, 4, 8}.at(static_cast<std::size_t>(storage));
}
constexpr Type typeOf(Storage storage) {
    return storage < Storage::F32 ? Type::Whole : (storage == Storage::F32 ? Type::F32 : Type::F64);
}

/// The cells of a field, or those that a block visits.
struct Shape {
    /// 1 along an axis that it lacks.
    Triple size{1, 1, 1};
    std::array<bool, kAxes> has{};

    bool operator==(const Shape&) const = default;
    Index cells() const { return size[0] * size[1] * size[2]; }
};

struct Field {
    std::string name;
    Storage storage;
    Shape shape;
    /// Each element of an array is a component of its own.
    Index firstComponent = 0;
    Index elements = 1;
    /// Nothing unless it is an array.
    std::optional<Index> firstElement;
};

struct Parameter {
    std::string name;
    double value = 0;
    std::optional<std::pair<double, double>> range;
};

struct Preset {
    std::string name;
    /// By parameter.
    std::map<Index, double> values;
};

/// One visit to every cell of a shape. All reads come before any write.
struct Stage {
    Shape shape;
    /// By component.
    std::map<Index, NodeId> writes;

    std::vector<NodeId> roots() const;
};

struct Reduction {
    enum class Kind { Sum, Least, Most };

    Kind kind;
    Shape shape;
    /// A double.
    NodeId term;
};

struct Report {
    std::string name;
    /// Of reductions, parameters and the step number.
    NodeId value;
};

/// A model, checked and written out for one size of grid.
struct Program {
    std::string title;
    std::string about;
    Shape grid;
    int dimensions = 0;
    std::array<Edge, kAxes> edges{};

    Graph graph;
    std::vector<Parameter> parameters;
    std::vector<Preset> presets;
    std::vector<Field> fields;
    /// The field of each.
    std::vector<Index> components;
    /// Those that give the start values come first.
    std::vector<Stage> stages;
    Index startStages = 0;
    std::vector<Reduction> reductions;
    std::vector<Report> reports;
    std::optional<NodeId> stopCondition;
    Index stopEvery = 1;
    Index shownField = 0;

    const Field& fieldOf(Index component) const { return fields[components[component]]; }
    /// These throw InputError, with a suggestion.
    const Field& fieldNamed(std::string_view name) const;
    Index parameterNamed(std::string_view name) const;
    const Preset& presetNamed(std::string_view name) const;
    /// "u", or "f(3)"
    std::string nameOfComponent(Index component) const;
};

/// What the user lays over the file.
struct Overrides {
    /// One for each axis, or one for all.
    std::vector<Index> size;
    std::optional<Edge> edges;
};

/// Throws InputError, pointing into the source.
Program lower(const SourceText& source, const Overrides& overrides = {});

} // namespace tessera::stencil
