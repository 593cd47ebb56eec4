#pragma once

#include "kinds/stencils/compiler/graph.h"
#include "kinds/stencils/field_schema.h"
#include "kinds/stencils/fourier/transform.h"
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
    return isWhole(storage) ? Type::Integer : (storage == Storage::F64 ? Type::F64 : Type::F32);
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
    /// Those that must be made first.
    std::vector<Index> transforms;

    std::vector<NodeId> roots() const;
};

/// Its term is whole, or a double.
struct Reduction {
    ReductionKind kind;
    Shape shape;
    NodeId term;
    FaultNode fault;
    std::vector<Index> transforms;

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

/// The condition on one side of a component.
struct Boundary {
    NodeId value;
    /// Whether the value is the derivative along the axis, rather than the field's own.
    bool isSlope;
};

/// The stages that an `evolve` has become.
struct Evolution {
    /// In time. For an adaptive scheme, it is the longest.
    Report step;
    /// Whether that depends only on parameters.
    bool isSteady = true;
    /// Counted from a step's first.
    Index firstStage = 0;
    Index lastStage = 0;
    /// Of an adaptive scheme, before its last stage: the error, over the tolerance.
    std::optional<Report> error;
    Place place = 0;
    /// Under `etd`, whose last stage only copies.
    std::vector<Exponential> exponentials;
};

/// A node of parameters, which must stay above zero.
struct Positive {
    NodeId value;
    Place place;
    std::string_view name;
};

/// The least and the most that a whole number can be.
struct Bounds {
    Index least = std::numeric_limits<Index>::min();
    Index most = std::numeric_limits<Index>::max();

    template <class Number> static constexpr Bounds of() {
        return {std::numeric_limits<Number>::min(), std::numeric_limits<Number>::max()};
    }

    bool operator==(const Bounds&) const = default;
    bool contains(const Bounds& other) const { return least <= other.least && other.most <= most; }
    Bounds with(const Bounds& other) const {
        return {std::min(least, other.least), std::max(most, other.most)};
    }
    /// Of the numbers within. It is a real, since it may pass 64 bits.
    double count() const { return static_cast<double>(most) - static_cast<double>(least) + 1; }
};

/// A value that the host works out for the kernels, for every combination of some small whole
/// numbers. With no such keys it is a uniform: the same in every cell.
struct Table {
    NodeId value;
    /// The first changes fastest.
    std::vector<std::pair<NodeId, Bounds>> keys;
    Index entries = 1;
    /// Where it starts among the call's narrow numbers, or its wide ones.
    bool isWide = false;
    Index first = 0;
};

/// A model, checked and written out for one size of grid. Its layers are its components.
struct Program : FieldSchema {
    std::array<Edge, kAxes> edges{};

    Graph graph;
    std::vector<Field> fields;
    /// For each component, the index of its field.
    std::vector<Index> components;
    /// First comes a stage for each field or view, which gives it its value. Then come the fills
    /// of Fourier operations. From `startStages` on, they make a step.
    std::vector<Stage> stages;
    Index startStages = 0;
    /// These two are set only in an optimised program. A whole component stays within its bounds.
    std::vector<Bounds> bounds;
    std::vector<Table> tables;
    std::vector<Reduction> reductions;
    std::vector<Report> reports;
    std::optional<Report> stopCondition;
    Index stopEvery = 1;
    std::vector<Fault> faults;
    /// One for each axis, or none.
    std::vector<NodeId> spacing;
    /// By component, axis, and whether it is the higher side. Shifts are written out with them.
    std::map<std::tuple<Index, int, bool>, Boundary> boundaries;
    std::optional<Evolution> evolution;
    std::vector<Positive> positives;
    std::vector<Transform> transforms;
    std::vector<Factor> factors;
    /// The reductions and probes that cells read, as the parameters from kFirstHostValue on.
    std::vector<NodeId> hostValues;
    /// What the faults' places are in.
    std::shared_ptr<const SourceText> source;
    /// Of a part of a grid: the whole one's size along each axis that is cut, and otherwise 0.
    Triple cutFrom{};

    const Field& fieldOf(Index component) const { return fields[components[component]]; }
    /// Throws InputError, with a suggestion.
    const Field& fieldNamed(std::string_view name) const;

    std::span<const Stage> stepStages() const { return std::span(stages).subspan(startStages); }
    /// The components that these nodes read, and those of the state that a step writes.
    std::set<Index> readBy(std::span<const NodeId> roots) const;
    std::set<Index> writtenInSteps() const;
    Index stageOfFill(Index fill) const { return std::ssize(fields) + fill; }
    /// Whether the host has a part in every step, which must then go a stage at a time.
    bool isLed() const;
    /// Of all the stages of a step.
    std::vector<NodeId> stepRoots() const;
};

/// A node of parameters, which is 1 by default.
NodeId spacingOf(Program& program, Index axis);
/// Of a real node that depends only on parameters.
double valueUnder(const FieldSettings& settings, const Graph& graph, NodeId root);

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
