#include "kinds/stencils/running/interpreter.h"

#include "kinds/stencils/stencil_simulation.h"

#include <cmath>

namespace tessera::stencil {

Value Interpreter::neighbour(Index component, const Triple& offset) const {
    const Shape& shape = program_.layers[component].shape;
    Triple place{};
    for (int axis = 0; axis < kAxes; ++axis) {
        const Index size = shape.size.at(axis);
        Index position = shape.has.at(axis) ? cell_.at(axis) + offset.at(axis) : 0;
        while (position < 0 || position >= size) {
            switch (program_.edges.at(axis)) {
            case Edge::Plane:
                return {};
            case Edge::Torus:
                position += position < 0 ? size : -size;
                break;
            case Edge::NoFlux:
                position = position < 0 ? -1 - position : 2 * size - 1 - position;
            }
        }
        place.at(axis) = position;
    }
    return sources_[component].visit(place, []<class Stored>(const Stored* stored) {
        return std::is_integral_v<Stored> ? Value{.whole = static_cast<Index>(*stored)}
                                          : Value{.real = static_cast<double>(*stored)};
    });
}

Value Interpreter::valueOf(const Node& node) const {
    if (node.operands.empty()) {
        return node.op == Op::Read ? neighbour(node.number, node.offset)
                                   : leafValue(node, call_, place_);
    }
    std::array<Value, 3> operands{};
    std::ranges::transform(node.operands, operands.begin(),
                           [&](NodeId each) { return values_[each]; });
    return program_.graph.evaluate(node, operands);
}

Value Interpreter::sumOf(const Node& node) {
    const Graph& graph = program_.graph;
    const LoopSum& sum = graph.sums[node.number];
    const std::vector<NodeId> body = graph.neededBy({&sum.body, 1});
    const Node addition{Op::Add, node.type, {sum.body, sum.body}};
    const auto add = [&](std::optional<Value>& to, const Value& term) {
        to = to ? graph.evaluate(addition, {*to, term}) : term;
    };
    std::optional<Value> total;
    std::optional<Value> group;
    for (std::size_t term = 0; term < sum.terms.size(); ++term) {
        for (const NodeId id : body) {
            const Node& part = graph[id];
            if (part.op == Op::Tap) {
                values_[id] = neighbour(part.number, sum.terms[term].offset);
            } else {
                values_[id] = part.op == Op::Weight
                                  ? graph[sum.weights[part.number][term]].constant()
                                  : valueOf(part);
            }
        }
        add(group, values_[sum.body]);
        if (sum.terms[term].endsGroup) {
            add(total, std::exchange(group, std::nullopt).value_or(Value{}));
        }
    }
    return total.value_or(Value{});
}

template <class Visit>
void Interpreter::forEachCell(const Shape& shape, std::span<const NodeId> roots, Index first,
                              Index end, const Visit& visit) {
    const std::vector<NodeId> order = program_.graph.neededBy(roots);
    values_.resize(std::max(values_.size(), order.back() + 1));
    const DenormalsFlushed flushed;
    for (Index index = first; index < end; ++index) {
        const Index row = index / shape.size[0];
        cell_ = {index % shape.size[0], row % shape.size[1], row / shape.size[1]};
        for (int axis = 0; axis < kAxes; ++axis) {
            const Index whole = program_.cutFrom.at(axis);
            const Index position = cell_.at(axis) + call_.origin[axis];
            place_.at(axis) = whole > 0 && program_.edges.at(axis) == Edge::Torus
                                  ? floorMod(position, whole)
                                  : position;
        }
        for (const NodeId id : order) {
            const Node& node = program_.graph[id];
            values_[id] = node.op == Op::Sum ? sumOf(node) : valueOf(node);
        }
        visit(owns(call_, cell_[0], cell_[1], cell_[2]));
    }
}

unsigned Interpreter::runStage(const Stage& stage, const std::vector<CellArray>& targets,
                               Index first, Index end) {
    unsigned least = kNoCause;
    forEachCell(stage.shape, stage.roots(), first, end, [&](bool isOwn) {
        unsigned cause = stage.fault ? causeOf(values_[*stage.fault].whole) : kNoCause;
        for (const auto& [component, id] : stage.writes) {
            const Value& value = values_[id];
            targets[component].visit(cell_, [&]<class Stored>(Stored* stored) {
                if constexpr (std::is_same_v<Stored, Half>) {
                    *stored = Half::nearest(static_cast<float>(value.real));
                } else if constexpr (std::is_integral_v<Stored>) {
                    *stored = static_cast<Stored>(value.whole);
                } else {
                    *stored = static_cast<Stored>(value.real);
                }
            });
            cause = std::isfinite(value.real) || !program_.layers[component].isStored()
                        ? cause
                        : std::min(cause, kNotFinite + static_cast<unsigned>(component));
        }
        least = isOwn ? std::min(least, cause) : least;
    });
    return least;
}

Tally Interpreter::tally(const Reduction& reduction, Index first, Index end) {
    Tally tally;
    forEachCell(reduction.shape, reduction.roots(), first, end, [&](bool isOwn) {
        if (!isOwn) {
            return;
        }
        if (program_.graph[reduction.term].type == Type::Integer) {
            tallyTerm<Whole>(tally, reduction.kind, values_[reduction.term].whole, call_);
        } else {
            tallyTerm(tally, reduction.kind, values_[reduction.term].real, call_);
        }
        if (reduction.fault) {
            tally.merge({.cause = causeOf(values_[*reduction.fault].whole)});
        }
    });
    return tally;
}

} // namespace tessera::stencil
