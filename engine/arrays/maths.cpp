#include "arrays/maths.h"

#include "stencils/maths.h"

#include <numbers>

namespace tessera::array {
namespace {

using Node = stencil::NodeId;
using NodeOp = stencil::Op;

/// Stencils have no denormal numbers, so those are scaled up first.
Node logarithmOf(stencil::Graph& graph, Node x) {
    constexpr double kDoublings = 64;
    const Node tiny = graph.apply(NodeOp::Less, {x, graph.real(0x1p-1000)});
    const auto ifTiny = [&](double yes, double no) {
        return graph.apply(NodeOp::Select, {tiny, graph.real(yes), graph.real(no)});
    };
    const Node scaled = graph.apply(NodeOp::Multiply, {x, ifTiny(0x1p64, 1)});
    return graph.apply(NodeOp::Subtract,
                       {logOf(graph, scaled), ifTiny(kDoublings * std::numbers::ln2, 0)});
}

Node formulaOf(std::string_view name, stencil::Graph& graph, Node x) {
    const auto quotient = [&](Node a, Node b) { return graph.apply(NodeOp::Divide, {a, b}); };
    if (name == "sin" || name == "cos" || name == "tan") {
        const Node sine = sinOf(graph, x);
        const Node cosine = cosOf(graph, x);
        return name == "tan" ? quotient(sine, cosine) : (name == "sin" ? sine : cosine);
    }
    if (name == "log" || name == "log10") {
        const Node natural = logarithmOf(graph, x);
        return name == "log" ? natural : quotient(natural, graph.real(std::numbers::ln10));
    }
    if (name == "exp" || name == "tanh") {
        return name == "exp" ? expOf(graph, x) : tanhOf(graph, x);
    }
    const Node growth = expOf(graph, graph.apply(NodeOp::Abs, {x}));
    const Node cosh = quotient(graph.apply(NodeOp::Add, {growth, quotient(graph.real(1), growth)}),
                               graph.real(2));
    return name == "cosh" ? cosh : graph.apply(NodeOp::Multiply, {cosh, tanhOf(graph, x)});
}

Op counterpartOf(NodeOp op) {
    static const std::map<NodeOp, Op> kCounterparts{{NodeOp::Add, Op::Add},
                                                    {NodeOp::Subtract, Op::Subtract},
                                                    {NodeOp::Multiply, Op::Multiply},
                                                    {NodeOp::Divide, Op::Divide},
                                                    {NodeOp::Negate, Op::Negate},
                                                    {NodeOp::Abs, Op::Magnitude},
                                                    {NodeOp::Floor, Op::Floor},
                                                    {NodeOp::Less, Op::Less},
                                                    {NodeOp::Equal, Op::Equal},
                                                    {NodeOp::Select, Op::Select},
                                                    {NodeOp::ToF64, Op::ToReal},
                                                    {NodeOp::ToWhole, Op::ToWhole},
                                                    {NodeOp::PowerOfTwo, Op::PowerOfTwo},
                                                    {NodeOp::ExponentOf, Op::ExponentOf}};
    return kCounterparts.at(op);
}

} // namespace

Function mathsFunction(std::string_view name) {
    stencil::Graph graph;
    const Node argument = graph.leaf(NodeOp::Parameter, stencil::Type::F64);
    const std::array result{formulaOf(name, graph, argument)};

    Function function{std::string(name), Function::Kind::Parallel};
    std::map<Node, Expr> values;
    for (const Node id : graph.neededBy(result)) {
        const stencil::Node& node = graph[id];
        if (node.op == NodeOp::Constant) {
            values[id] = real(node.constant().real);
            continue;
        }
        const Index variable = std::ssize(function.variables);
        Type type = Type::Real;
        if (id != argument) {
            std::vector<Expr> operands(node.operands.size());
            std::ranges::transform(node.operands, operands.begin(),
                                   [&](Node operand) { return values.at(operand); });
            function.code.push_back({Instruction::Kind::Assign,
                                     0,
                                     {variable},
                                     {operation(counterpartOf(node.op), std::move(operands))}});
            type = function.code.back().values.front().type;
        }
        function.variables.push_back({.type = type, .space = Space::Private});
        values[id] = {Op::Variable, type, variable};
    }
    function.inputs = {values.at(argument).number};
    function.outputs = {values.at(result.front()).number};
    return function;
}

double mathsValue(std::string_view name, double argument) {
    stencil::Graph graph;
    return graph[formulaOf(name, graph, graph.real(argument))].constant().real;
}

} // namespace tessera::array
