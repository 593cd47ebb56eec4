#pragma once

#include "kinds/stencils/compiler/graph.h"
#include "kinds/stencils/field_schema.h"
#include "language/source_text.h"

#include <memory>
#include <optional>
#include <set>

namespace tessera::stencil {

inline constexpr Index kSideLimit = Index{1} << 40;
inline constexpr Index kOffsetLimit = 128;
/// For the arithmetic of one block.
inline constexpr Index kOperationLimit = 10'000;

/// What a neighbour beyond the grid is.
enum class Edge { Torus, Plane, NoFlux };
inline constexpr std::array kEdgeKinds{Edge::Torus, Edge::Plane, Edge::NoFlux};
constexpr std::string_view nameOf(Edge edge) {
    return std::array{"torus", "plane", "noflux"}.at(static_cast<std::size_t>(edge));
}
constexpr Type typeOf(Storage storage) {
    return isWhole(storage) ? Type::Integer : (storage == Storage::F32 ? Type::F32 : Type::F64);
}

enum class ReductionKind;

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

/// A whole node that is 0 where all is well, and elsewhere one more than an index into the
/// program's `faults`. It is unset where nothing can go wrong.
using FaultNode = std::optional<NodeId>;

/// Something that a model may do wrong as it runs.
struct Fault {
    Place place;
    std::string_view cause;
};

/// One visit to every cell of a shape. All reads come before any write.
struct Stage {
    Shape shape;
    /// By component.
    std::map<Index, NodeId> writes;
    FaultNode fault;

    std::vector<NodeId> roots() const;
};

/// Its term is whole, or a double.
struct Reduction {
    ReductionKind kind;
    Shape shape;
    NodeId term;
    FaultNode fault;

    std::vector<NodeId> roots() const;
};

/// What stands in for a whole value where that has passed 64 bits.
struct Overflow {
    /// A fault node that tells where the value has overflowed.
    NodeId fault;
    /// The node that gives the value as a double.
    NodeId real;
};

/// Its nodes are of reductions, parameters and the step number.
struct Report {
    std::string name;
    NodeId value;
    FaultNode fault;
    std::optional<Overflow> overflow;
};

/// A model, checked and written out for one size of grid. Its layers are its components.
struct Program : FieldSchema {
    std::array<Edge, kAxes> edges{};

    Graph graph;
    std::vector<Field> fields;
    /// For each component, the index of its field.
    std::vector<Index> components;
    /// The first `startStages` stages give each field its start value, and the rest make a step.
    std::vector<Stage> stages;
    Index startStages = 0;
    /// Reals that follow from the parameters alone, in order. Kernels are given their values.
    std::vector<NodeId> uniforms;
    std::vector<Reduction> reductions;
    std::vector<Report> reports;
    std::optional<Report> stopCondition;
    Index stopEvery = 1;
    std::vector<Fault> faults;
    /// What the faults' places are in.
    std::shared_ptr<const SourceText> source;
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

/// A saved model may have an assignment that a later one discards, which `lower` refuses. This
/// gives a text that it takes, and that computes the same.
std::string withDiscardsMadePlain(const SourceText& source, const Overrides& overrides);

} // namespace tessera::stencil
