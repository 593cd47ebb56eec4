#pragma once

#include "fields/field_schema.h"
#include "language/source_text.h"
#include "stencils/graph.h"

#include <optional>
#include <set>

namespace tessera::stencil {

inline constexpr Index kSideLimit = Index{1} << 40;
inline constexpr Index kOffsetLimit = 128;
/// For the arithmetic of one block.
inline constexpr std::size_t kOperationLimit = 10'000;

/// What a neighbour beyond the grid is.
enum class Edge { Torus, Plane, NoFlux };
inline constexpr std::array kEdgeKinds{Edge::Torus, Edge::Plane, Edge::NoFlux};
constexpr std::string_view nameOf(Edge edge) {
    return std::array{"torus", "plane", "noflux"}.at(static_cast<std::size_t>(edge));
}
constexpr Type typeOf(Storage storage) {
    return isWhole(storage) ? Type::Integer : (storage == Storage::F32 ? Type::F32 : Type::F64);
}

/// The cells of a field, or those that a block visits.
using Shape = FieldShape;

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

/// A model, checked and written out for one size of grid. Its layers are its components.
struct Program : FieldSchema {
    std::array<Edge, kAxes> edges{};

    Graph graph;
    std::vector<Field> fields;
    /// The field of each.
    std::vector<Index> components;
    /// One for the start value of each field comes first.
    std::vector<Stage> stages;
    Index startStages = 0;
    /// Reals that follow from the parameters alone, in order. Kernels are given their values.
    std::vector<NodeId> uniforms;
    std::vector<Reduction> reductions;
    std::vector<Report> reports;
    std::optional<NodeId> stopCondition;
    Index stopEvery = 1;
    /// Of a part of a grid: the whole one's size along each axis that is cut, and otherwise 0.
    Triple cutFrom{};

    const Field& fieldOf(Index component) const { return fields[components[component]]; }
    /// Throws InputError, with a suggestion.
    const Field& fieldNamed(std::string_view name) const;

    std::span<const Stage> stepStages() const { return std::span(stages).subspan(startStages); }
    /// The components that these nodes read, and those that a step writes.
    std::set<Index> readBy(std::span<const NodeId> roots) const;
    std::set<Index> writtenInSteps() const;
    /// Those of `neededBy` that a kernel has: none that only lead to uniforms.
    std::vector<NodeId> kernelNodes(std::span<const NodeId> roots) const;
    void findUniforms();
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
