#include "kinds/stencils/compiler/shifting.h"

namespace tessera::stencil {
namespace {

/// Moves expressions along one axis.
///
/// The line is cut into laps as long as the expression, of which lap 0 is the expression itself. A
/// cell's neighbour lies in one lap up to some coordinate, and from there on in the next. Within a
/// lap, every read is again at a constant offset.
class Shift {
public:
    Shift(Program& program, int axis, Index size, Index distance)
        : program_(program), graph_(program.graph), axis_(axis), edge_(program.edges.at(axis)),
          size_(size), distance_(distance), firstLap_(floorDiv(distance, size)) {}

    NodeId of(NodeId id) {
        const NodeId usual = byEdges(id);
        if (!meetsBoundary(id)) {
            return usual;
        }
        if (std::abs(distance_) > size_) {
            throw InputError("this reaches further past a boundary than the grid is long");
        }
        const NodeId ghostly = graph_.rebuilt(id, [&](NodeId leaf) {
            return boundaryOf(graph_[leaf]) != nullptr ? ghostOf(leaf) : inLap(leaf, 0);
        });
        const NodeId isBefore = graph_.apply(
            Op::Less, {coordinate(), graph_.whole(distance_ < 0 ? -distance_ : size_ - distance_)});
        return graph_.apply(Op::Select, {isBefore, distance_ < 0 ? ghostly : usual,
                                         distance_ < 0 ? usual : ghostly});
    }

private:
    const Boundary* boundaryOf(const Node& node) const {
        const auto found = program_.boundaries.find({node.number, axis_, distance_ > 0});
        return node.op == Op::Read && found != program_.boundaries.end() ? &found->second : nullptr;
    }

    /// An expression that has neighbours along the axis in it is a field of its own, with none.
    bool meetsBoundary(NodeId id) const {
        if (program_.boundaries.empty()) {
            return false;
        }
        const std::vector<NodeId> nodes = graph_.neededBy({&id, 1});
        return std::ranges::any_of(
                   nodes, [&](NodeId each) { return boundaryOf(graph_[each]) != nullptr; }) &&
               std::ranges::none_of(nodes, [&](NodeId each) {
                   return graph_[each].op == Op::Read && graph_[each].offset.at(axis_) != 0;
               });
    }

    /// What a read finds past the boundary, from the cell that is as far within it.
    NodeId ghostOf(NodeId leaf) {
        const Node read = graph_[leaf];
        const auto [value, isSlope] = *boundaryOf(read);
        const Index outwards = distance_ < 0 ? -1 : 1;
        NodeId ghost = 0;
        for (Index inside = 0; inside < std::abs(distance_); ++inside) {
            const Index past = std::abs(distance_) - 1 - inside;
            Triple offset = read.offset;
            offset.at(axis_) = outwards * (inside - past);
            const NodeId inner = graph_.leaf(Op::Read, read.type, read.number, offset);
            const NodeId factor =
                isSlope ? graph_.apply(Op::Multiply,
                                       {graph_.real(static_cast<double>(outwards * (2 * past + 1))),
                                        spacingOf(program_, axis_)})
                        : graph_.real(2);
            const NodeId given = graph_.converted(
                graph_.apply(Op::Multiply, {graph_.converted(factor, graph_[value].type), value}),
                read.type);
            const NodeId own = graph_.apply(isSlope ? Op::Add : Op::Subtract, {given, inner});
            const NodeId isHere = graph_.apply(
                Op::Equal,
                {coordinate(), graph_.whole(distance_ < 0 ? inside : size_ - 1 - inside)});
            ghost = inside == 0 ? own : graph_.apply(Op::Select, {isHere, own, ghost});
        }
        return ghost;
    }

    NodeId byEdges(NodeId id) {
        if (edge_ != Edge::Plane) {
            return graph_.rebuilt(id, [&](NodeId leaf) {
                return byLap(inLap(leaf, firstLap_), inLap(leaf, firstLap_ + 1));
            });
        }
        const NodeId inside = graph_.rebuilt(id, [&](NodeId leaf) { return inLap(leaf, 0); });
        const NodeId zero = zeroLike(id);
        return fadesByItself(id)
                   ? inside
                   : byLap(firstLap_ == 0 ? inside : zero, firstLap_ == -1 ? inside : zero);
    }

    NodeId zeroLike(NodeId id) { return graph_.leaf(Op::Constant, graph_[id].type); }
    NodeId coordinate() { return graph_.leaf(Op::Coordinate, Type::Integer, axis_); }

    NodeId byLap(NodeId first, NodeId second) {
        if (first == second) {
            return first;
        }
        const NodeId border = graph_.whole((firstLap_ + 1) * size_ - distance_);
        return graph_.apply(Op::Select,
                            {graph_.apply(Op::Less, {coordinate(), border}), first, second});
    }

    bool isReadAlongAxis(const Node& node) const {
        return node.op == Op::Read && program_.layers[node.number].shape.has.at(axis_);
    }

    NodeId inLap(NodeId leaf, Index lap) {
        const Node node = graph_[leaf];
        const bool mirrored = edge_ == Edge::NoFlux && lap % 2 != 0;
        if (node.op == Op::Coordinate && node.number == axis_) {
            return mirrored ? graph_.apply(Op::Subtract,
                                           {graph_.whole((lap + 1) * size_ - 1 - distance_), leaf})
                            : graph_.apply(Op::Add, {leaf, graph_.whole(distance_ - lap * size_)});
        }
        if (!isReadAlongAxis(node)) {
            return leaf;
        }
        const Index cells = program_.layers[node.number].shape.size.at(axis_);
        // A lone cell is its own neighbour, and needs no margins.
        if (cells == 1 && edge_ != Edge::Plane) {
            return leaf;
        }
        // The field's own edges do the rest, but its laps are shorter beside a staggered one.
        const Index shortfall = size_ - cells;
        Triple offset = node.offset;
        offset.at(axis_) = mirrored ? distance_ - offset.at(axis_) - (lap + 1) * shortfall
                                    : distance_ + offset.at(axis_) - lap * shortfall;
        return graph_.leaf(Op::Read, node.type, node.number, offset);
    }

    /// Whether it is zero off a plane just because the fields are, so that no test is needed.
    bool fadesByItself(NodeId id) {
        return zeroLike(id) == graph_.rebuilt(id, [&](NodeId leaf) {
            const Node& node = graph_[leaf];
            return isReadAlongAxis(node) && node.offset.at(axis_) == 0 ? zeroLike(leaf) : leaf;
        });
    }

    Program& program_;
    Graph& graph_;
    int axis_;
    Edge edge_;
    Index size_;
    Index distance_;
    Index firstLap_;
};

} // namespace

Shape shapeOf(const Program& program, std::span<const NodeId> roots, bool larger) {
    Shape shape;
    std::array<bool, kAxes> named{};
    for (const NodeId id : program.graph.neededBy(roots)) {
        const Node& node = program.graph[id];
        const Shape read = node.op == Op::Read ? program.layers[node.number].shape : Shape{};
        for (int axis = 0; axis < kAxes; ++axis) {
            named[axis] |= node.op == Op::Coordinate && node.number == axis;
            if (read.has[axis] &&
                (!shape.has[axis] || (read.size[axis] > shape.size[axis]) == larger)) {
                shape.has[axis] = true;
                shape.size[axis] = read.size[axis];
            }
        }
    }
    const bool readsNothing = shape == Shape{};
    for (int axis = 0; axis < kAxes; ++axis) {
        if (!shape.has[axis] && (readsNothing || named[axis])) {
            shape.has[axis] = program.grid.has[axis];
            shape.size[axis] = program.grid.size[axis];
        }
    }
    return shape;
}

NodeId shifted(Program& program, NodeId id, const Shape& shape, const Triple& offset) {
    for (int axis = 0; axis < kAxes; ++axis) {
        if (shape.has[axis] && offset[axis] != 0) {
            id = Shift(program, axis, shape.size[axis], offset[axis]).of(id);
        }
    }
    return id;
}

} // namespace tessera::stencil
