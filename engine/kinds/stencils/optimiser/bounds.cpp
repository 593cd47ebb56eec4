#include "kinds/stencils/optimiser/bounds.h"

#include "kinds/stencils/kernels/operations.h"

#include <bit>
#include <cmath>

namespace tessera::stencil {
namespace {

/// From the four pairs of ends. What overflows wraps round, and so may be anything.
Bounds fromEnds(Op op, const Bounds& a, const Bounds& b) {
    std::optional<Bounds> found;
    for (const Index left : {a.least, a.most}) {
        for (const Index right : {b.least, b.most}) {
            Index end = 0;
            if ((op == Op::Add && __builtin_add_overflow(left, right, &end)) ||
                (op == Op::Subtract && __builtin_sub_overflow(left, right, &end)) ||
                (op == Op::Multiply && __builtin_mul_overflow(left, right, &end))) {
                return {};
            }
            end = op == Op::Divide ? op::divideWhole(left, right) : end;
            found = found.value_or(Bounds{end, end}).with({end, end});
        }
    }
    return found.value_or(Bounds{});
}

Bounds negated(const Bounds& a) {
    return fromEnds(Op::Subtract, {0, 0}, a);
}

} // namespace

Bounds boundsOf(Storage storage) {
    if (storage == Storage::U8) {
        return Bounds::of<std::uint8_t>();
    }
    return storage == Storage::I32 ? Bounds::of<std::int32_t>() : Bounds{};
}

std::optional<std::pair<NodeId, NodeId>> asRemainder(const Graph& graph, NodeId id) {
    const Node& node = graph[id];
    if (node.op != Op::Subtract || node.type != Type::Integer ||
        graph[node.operands[1]].op != Op::Multiply) {
        return std::nullopt;
    }
    const std::vector<NodeId>& factors = graph[node.operands[1]].operands;
    const Node& quotient = graph[factors[0]];
    return quotient.op == Op::Divide &&
                   quotient.operands == std::vector{node.operands[0], factors[1]}
               ? std::optional(std::pair(node.operands[0], factors[1]))
               : std::nullopt;
}

NodeBounds::NodeBounds(const Program& program, std::span<const NodeId> roots,
                       std::vector<Bounds> components)
    : program_(program), components_(std::move(components)) {
    components_ = components_.empty() ? program.bounds : components_;
    // In order, so that a long chain needs no deep recursion.
    for (const NodeId id : program.graph.neededBy(roots)) {
        of(id);
    }
}

Bounds NodeBounds::of(NodeId id) {
    if (const auto found = known_.find(id); found != known_.end()) {
        return found->second;
    }
    const Node& node = program_.graph[id];
    Bounds bounds;
    if (node.type == Type::Truth) {
        bounds = {0, 1};
    } else if (const auto remainder = asRemainder(program_.graph, id);
               remainder && of(remainder->second).least > 0) {
        bounds = {0, of(remainder->second).most - 1};
    } else if (node.type == Type::Integer) {
        bounds = node.op < Op::Add
                     ? ofLeaf(node)
                     : ofOperation(node, [this](NodeId operand) { return of(operand); });
    }
    return known_[id] = bounds;
}

Bounds NodeBounds::ofLeaf(const Node& node) {
    switch (node.op) {
    case Op::Constant:
        return {node.number, node.number};
    case Op::Coordinate:
        // A staggered field has one more cell.
        return {0, std::max(program_.grid.size.at(node.number), program_.cutFrom.at(node.number))};
    case Op::Sum:
        return fromEnds(Op::Multiply, of(program_.graph.sums[node.number].body).with({0, 0}),
                        {0, std::ssize(program_.graph.sums[node.number].terms)});
    case Op::Weight:
        return {node.offset[0], node.offset[1]};
    case Op::Tap:
    case Op::Read:
        return components_.empty() ? boundsOf(program_.layers[node.number].storage)
                                   : components_[node.number];
    case Op::Uniform:
    case Op::Lookup:
        return of(program_.tables[node.number].value);
    default:
        return {};
    }
}

Bounds NodeBounds::ofOperation(const Node& node, const std::function<Bounds(NodeId)>& operand) {
    const Bounds a = operand(node.operands.front());
    const Bounds b = operand(node.operands.back());
    switch (node.op) {
    case Op::Add:
    case Op::Subtract:
    case Op::Multiply:
        return fromEnds(node.op, a, b);
    case Op::Divide:
        return b.least > 0 ? fromEnds(node.op, a, b) : a.with(negated(a)).with({-1, 0});
    case Op::Negate:
        return negated(a);
    case Op::Abs:
        return a.least == Bounds{}.least ? Bounds{} : Bounds{0, std::max(-a.least, a.most)};
    case Op::BitAnd:
        return std::max(a.least, b.least) < 0 ? Bounds{}
                                              : Bounds{0, std::min(a.least < 0 ? b.most : a.most,
                                                                   b.least < 0 ? a.most : b.most)};
    case Op::BitOr:
    case Op::BitXor:
        return std::min(a.least, b.least) < 0
                   ? Bounds{}
                   : Bounds{0, static_cast<Index>(lowBits(
                                   std::bit_width(static_cast<std::uint64_t>(a.most | b.most))))};
    case Op::ToWhole: {
        constexpr int kDepth = 6;
        const std::optional<ValueRange> range = ofReal(node.operands[0], kDepth);
        return range
                   ? Bounds{static_cast<Index>(range->least), static_cast<Index>(range->most)}.with(
                         {0, 0})
                   : Bounds{};
    }
    case Op::Select:
        return ofBranch(node, true).with(ofBranch(node, false));
    default:
        return {};
    }
}

std::optional<ValueRange> NodeBounds::ofReal(NodeId id, int depth) {
    const Graph& graph = program_.graph;
    const Node& node = graph[id];
    std::optional<ValueRange> range;
    const bool rises = node.op == Op::Add || node.op == Op::Subtract || node.op == Op::Multiply ||
                       node.op == Op::Floor || node.op == Op::ToF32 || node.op == Op::ToF64 ||
                       (node.op == Op::Divide && graph[node.operands[1]].op == Op::Constant);
    if (node.type == Type::Integer) {
        range = {static_cast<double>(of(id).least), static_cast<double>(of(id).most)};
    } else if (node.op == Op::Constant) {
        range = {node.constant().real, node.constant().real};
    } else if (const auto a =
                   rises && depth > 0 ? ofReal(node.operands.front(), depth - 1) : std::nullopt,
               b = a ? ofReal(node.operands.back(), depth - 1) : std::nullopt;
               a && b) {
        // These rise or fall with each operand, rounding and all.
        const DenormalsFlushed flushed;
        const auto at = [&](double left, double right) {
            const double value =
                graph.evaluate(node, {Value{static_cast<Index>(left), left}, Value{0, right}}).real;
            return std::isnan(value) ? HUGE_VAL : value;
        };
        const auto [least, most] = std::minmax({at(a->least, b->least), at(a->least, b->most),
                                                at(a->most, b->least), at(a->most, b->most)});
        range = {least, most};
    }
    return range && std::abs(range->least) < 0x1p53 && std::abs(range->most) < 0x1p53
               ? range
               : std::nullopt;
}

/// This is what bounds `min`, `max` and a counter that stops.
Bounds NodeBounds::ofBranch(const Node& choice, bool holds) {
    constexpr int kDepth = 2;
    const NodeId branch = choice.operands[holds ? 1 : 2];
    const Node& test = program_.graph[choice.operands[0]];
    if ((test.op != Op::Less && test.op != Op::AtMost) ||
        program_.graph[test.operands[0]].type != Type::Integer) {
        return of(branch);
    }
    const NodeId lower = test.operands[holds ? 0 : 1];
    const NodeId upper = test.operands[holds ? 1 : 0];
    const Bounds low = of(lower);
    const Bounds high = of(upper);
    const Index gap = (test.op == Op::Less) == holds ? 1 : 0;
    // A branch that is never taken keeps one value, so that its bounds are not empty.
    const Index most = high.most > low.least ? std::min(low.most, high.most - gap) : low.least;
    const Index least = high.most > low.least ? std::max(high.least, low.least + gap) : high.most;
    const std::array assumptions{Assumption{lower, {low.least, most}},
                                 Assumption{upper, {least, high.most}}};
    return assuming(branch, assumptions, kDepth);
}

Bounds NodeBounds::assuming(NodeId id, std::span<const Assumption> assumptions, int depth) {
    if (const auto found = std::ranges::find(assumptions, id, &Assumption::first);
        found != assumptions.end()) {
        return found->second;
    }
    const Node& node = program_.graph[id];
    const Bounds usual = of(id);
    if (depth == 0 || node.op < Op::Add || node.op > Op::Abs) {
        return usual;
    }
    const Bounds closer = ofOperation(
        node, [&](NodeId operand) { return assuming(operand, assumptions, depth - 1); });
    return usual.contains(closer) ? closer : usual;
}

std::vector<Bounds> settledBounds(const Program& program) {
    // After so many rounds a field that still grows is given room, ever faster.
    constexpr int kPatientRounds = 16;
    std::vector<Bounds> bounds(program.layers.size(), Bounds{0, 0});
    const auto widen = [&](Index component, const Bounds& values) {
        const Bounds type = boundsOf(program.layers[component].storage);
        const Bounds wider = type.contains(values) ? bounds[component].with(values) : type;
        return std::exchange(bounds[component], wider) != wider;
    };
    if (std::ranges::none_of(program.layers, isWhole, &Layer::storage)) {
        return bounds;
    }
    const Index paint = std::llround(std::clamp(program.brush.value, -0x1p62, 0x1p62));
    widen(program.brush.layer, {paint, paint});
    const auto writesWhole = [&](const auto& write) {
        return isWhole(program.layers[write.first].storage);
    };
    for (int round = 0, grown = 1; std::exchange(grown, 0) > 0; ++round) {
        const Index factor = round < 2 * kPatientRounds ? 2 : Bounds{}.most;
        for (const Stage& stage : program.stages) {
            if (std::ranges::none_of(stage.writes, writesWhole)) {
                continue;
            }
            NodeBounds nodes(program, stage.roots(), bounds);
            for (const auto& [component, id] : stage.writes) {
                if (!isWhole(program.layers[component].storage) ||
                    !widen(component, nodes.of(id))) {
                    continue;
                }
                ++grown;
                if (round >= kPatientRounds) {
                    widen(component, fromEnds(Op::Multiply, bounds[component], {1, factor}));
                }
            }
        }
    }
    return bounds;
}

} // namespace tessera::stencil
