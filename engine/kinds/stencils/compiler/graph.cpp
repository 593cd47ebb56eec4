#include "kinds/stencils/compiler/graph.h"

#include "base/cell_words.h"
#include "base/errors.h"
#include "kinds/stencils/kernels/operations.h"

#include <bit>
#include <queue>

namespace tessera::stencil {
namespace {

constexpr Index kMostEffort = 8'000'000;

Type resultOf(Op op, Type operand) {
    switch (op) {
    case Op::Less:
    case Op::AtMost:
    case Op::Equal:
    case Op::FitsWhole:
        return Type::Truth;
    case Op::ToF32:
        return Type::F32;
    case Op::ToF64:
        return Type::F64;
    case Op::ToWhole:
        return Type::Integer;
    default:
        return operand;
    }
}

template <class Number> Value valueOf(Number number) {
    if constexpr (std::is_floating_point_v<Number>) {
        return {.real = number};
    } else {
        return {.whole = number};
    }
}

template <class Real> Value evaluateOnReals(Op op, Real a, Real b) {
    switch (op) {
    case Op::ToF16:
        return valueOf(op::toF16(static_cast<float>(a)));
    case Op::Sqrt:
        return valueOf(op::sqrt(a));
    case Op::Floor:
        return valueOf(op::floor(a));
    case Op::ToWhole:
        return valueOf(op::toWhole(a));
    case Op::FitsWhole:
        return valueOf(op::fitsWhole(a));
    case Op::Exp:
        return valueOf(op::exp(a));
    case Op::Log:
        return valueOf(op::log(a));
    case Op::Sin:
        return valueOf(op::sin(a));
    case Op::Cos:
        return valueOf(op::cos(a));
    case Op::Tanh:
        return valueOf(op::tanh(a));
    case Op::Tan:
        return valueOf(op::tan(a));
    case Op::Sinh:
        return valueOf(op::sinh(a));
    case Op::Cosh:
        return valueOf(op::cosh(a));
    case Op::Erf:
        return valueOf(op::erf(a));
    case Op::Atan2:
        return valueOf(op::atan2(a, b));
    case Op::Power:
        return valueOf(op::power(a, b));
    case Op::WholePower:
        return valueOf(op::wholePower(a, b));
    case Op::Modulo:
        return valueOf(op::modulo(a, b));
    default:
        return valueOf(op::flooredDivide(a, b));
    }
}

op::Whole evaluateOnBits(Op op, op::Whole a, op::Whole b) {
    switch (op) {
    case Op::BitAnd:
        return op::bitAnd(a, b);
    case Op::BitOr:
        return op::bitOr(a, b);
    case Op::BitXor:
        return op::bitXor(a, b);
    case Op::ShiftLeft:
        return op::shiftLeft(a, b);
    default:
        return op::hash(a, b);
    }
}

template <class Number> Value evaluateOn(Op op, Number a, Number b) {
    switch (op) {
    case Op::Add:
        return valueOf(op::add(a, b));
    case Op::Subtract:
        return valueOf(op::subtract(a, b));
    case Op::Multiply:
        return valueOf(op::multiply(a, b));
    case Op::Divide:
        return valueOf(op::divide(a, b));
    case Op::Negate:
        return valueOf(op::negate(a));
    case Op::Abs:
        return valueOf(op::abs(a));
    case Op::Less:
        return valueOf(op::less(a, b));
    case Op::AtMost:
        return valueOf(op::atMost(a, b));
    case Op::Equal:
        return valueOf(op::equal(a, b));
    case Op::ToF32:
        return valueOf(op::toF32(a));
    case Op::ToF64:
        return valueOf(op::toF64(a));
    default:
        break;
    }
    if constexpr (std::is_floating_point_v<Number>) {
        return evaluateOnReals(op, a, b);
    } else {
        return valueOf(evaluateOnBits(op, a, b));
    }
}

} // namespace

Value Node::constant() const {
    return type >= Type::F32 ? Value{.real = std::bit_cast<double>(number)}
                             : Value{.whole = number};
}

void Graph::spendEffort() {
    if (++effort_ > kMostEffort) {
        throw InputError("the model passes the limit of 8,000,000 operations, once its loops and "
                         "functions are written out");
    }
}

NodeId& Graph::slotOf(const Node& node) {
    std::uint64_t hash = hashPosition(node.number, node.offset[0], node.offset[1]) + node.offset[2];
    hash =
        scramble(hash) + 4 * static_cast<std::uint64_t>(node.op) + static_cast<unsigned>(node.type);
    for (const NodeId operand : node.operands) {
        hash = scramble(hash) + operand;
    }
    for (hash = scramble(hash);; ++hash) {
        if (NodeId& slot = known_[hash & (known_.size() - 1)];
            slot == 0 || nodes_[slot - 1] == node) {
            return slot;
        }
    }
}

NodeId Graph::intern(Node node) {
    spendEffort();
    if (2 * nodes_.size() >= known_.size()) {
        known_.assign(std::max<std::size_t>(256, 4 * known_.size()), 0);
        for (NodeId id = 0; id < nodes_.size(); ++id) {
            slotOf(nodes_[id]) = id + 1;
        }
    }
    NodeId& slot = slotOf(node);
    if (slot == 0) {
        nodes_.push_back(std::move(node));
        slot = nodes_.size();
    }
    return slot - 1;
}

void Graph::exchangeAxes(int one, int other) {
    known_.clear();
    for (Node node : std::exchange(nodes_, {})) {
        if (node.op == Op::Read) {
            std::swap(node.offset.at(one), node.offset.at(other));
        } else if (node.op == Op::Coordinate && (node.number == one || node.number == other)) {
            node.number = one + other - node.number;
        }
        intern(std::move(node));
    }
    for (LoopSum& sum : sums) {
        for (LoopSum::Term& term : sum.terms) {
            std::swap(term.offset.at(one), term.offset.at(other));
        }
    }
}

NodeId Graph::real(double value, Type type) {
    return leaf(Op::Constant, type, std::bit_cast<Index>(value));
}

NodeId Graph::leaf(Op op, Type type, Index number, const Triple& offset) {
    return intern({op, type, {}, number, offset});
}

NodeId Graph::apply(Op op, std::vector<NodeId> operands) {
    const auto isConstant = [&](NodeId id) { return nodes_[id].op == Op::Constant; };
    if (op == Op::Select && isConstant(operands[0])) {
        return operands[nodes_[operands[0]].number != 0 ? 1 : 2];
    }
    if (op == Op::Select && operands[1] == operands[2]) {
        return operands[1];
    }
    Node node{op, resultOf(op, nodes_[operands.back()].type), std::move(operands)};
    if (!std::ranges::all_of(node.operands, isConstant)) {
        return intern(std::move(node));
    }
    std::array<Value, 3> values{};
    std::ranges::transform(node.operands, values.begin(),
                           [&](NodeId id) { return nodes_[id].constant(); });
    const DenormalsFlushed flushed;
    const Value result = evaluate(node, values);
    return node.type >= Type::F32 ? real(result.real, node.type)
                                  : leaf(Op::Constant, node.type, result.whole);
}

NodeId Graph::withOperands(NodeId id, std::vector<NodeId> operands) {
    Node node = nodes_[id];
    if (node.operands == operands) {
        return id;
    }
    node.operands = std::move(operands);
    return node.op < Op::Add ? intern(node) : apply(node.op, node.operands);
}

NodeId Graph::converted(NodeId id, Type type) {
    if (nodes_[id].type == type) {
        return id;
    }
    return apply(type == Type::Integer ? Op::ToWhole : (type == Type::F32 ? Op::ToF32 : Op::ToF64),
                 {id});
}

NodeId Graph::rebuilt(NodeId id, const std::function<NodeId(NodeId leaf)>& replace) {
    std::map<NodeId, NodeId> made;
    for (const NodeId old : neededBy({&id, 1})) {
        Node node = nodes_[old];
        for (NodeId& operand : node.operands) {
            operand = made.at(operand);
        }
        made[old] = node.operands.empty() ? replace(old) : apply(node.op, std::move(node.operands));
    }
    return made.at(id);
}

Index Graph::costOf(std::span<const NodeId> nodes) const {
    constexpr Index kFunctionCost = 40;
    Index cost = 0;
    for (const NodeId id : nodes) {
        const Op op = nodes_[id].op;
        cost += op >= Op::Exp && op <= Op::Power ? kFunctionCost : (op > Op::Power ? 2 : 1);
    }
    return cost;
}

std::vector<NodeId> Graph::neededBy(std::span<const NodeId> roots) const {
    std::priority_queue<NodeId> open(roots.begin(), roots.end());
    std::vector<NodeId> needed;
    // Operands are smaller, so a node's uses all come out together.
    while (!open.empty()) {
        const NodeId id = open.top();
        open.pop();
        if (needed.empty() || needed.back() != id) {
            needed.push_back(id);
            std::ranges::for_each(nodes_[id].operands, [&](NodeId operand) { open.push(operand); });
        }
    }
    std::ranges::reverse(needed);
    return needed;
}

Value Graph::evaluate(const Node& node, const std::array<Value, 3>& operands) const {
    const auto& [a, b, c] = operands;
    if (node.op == Op::Select) {
        return a.whole != 0 ? b : c;
    }
    switch (nodes_[node.operands.front()].type) {
    case Type::F32:
        return evaluateOn(node.op, static_cast<float>(a.real), static_cast<float>(b.real));
    case Type::F64:
        return evaluateOn(node.op, a.real, b.real);
    default:
        return evaluateOn<op::Whole>(node.op, a.whole, b.whole);
    }
}

} // namespace tessera::stencil
