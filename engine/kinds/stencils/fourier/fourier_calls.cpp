// convolve, spectral and inverse_laplacian, as they are written.

#include "kinds/stencils/compiler/expressions.h"
#include "kinds/stencils/compiler/shifting.h"

#include <fmt/format.h>

namespace tessera::stencil {
namespace {

constexpr Index kImaginaryUnit = kAxes;

/// Parts an expression in wave numbers and `i` into two real ones.
class ComplexParts {
public:
    ComplexParts(Graph& graph, Arithmetic& math) : graph_(graph), math_(math) {}

    WrittenFactor of(const Term& term, Place place) {
        for (const NodeId id : graph_.neededBy({&term.id, 1})) {
            parts_[id] = partsOf(id);
        }
        const auto [real, imaginary] = parts_.at(term.id);
        const auto inCells = [&](NodeId leaf) { return partsOf(leaf).real; };
        return {
            .real = {real, true,
                     term.fault ? FaultNode(graph_.rebuilt(*term.fault, inCells)) : std::nullopt},
            .imaginary = imaginary ? std::optional(Term{*imaginary}) : std::nullopt,
            .place = place};
    }

private:
    struct Parts {
        NodeId real = 0;
        std::optional<NodeId> imaginary;
    };

    NodeId apply(Op op, NodeId a, NodeId b) {
        return graph_.apply(op, {graph_.converted(a, Type::F64), graph_.converted(b, Type::F64)});
    }
    NodeId imaginaryOf(const Parts& a) { return a.imaginary.value_or(graph_.real(0)); }

    Parts partsOf(NodeId id) {
        const Node node = graph_[id];
        if (node.op == Op::Wave) {
            return node.number == kImaginaryUnit ? Parts{graph_.real(0), graph_.real(1)}
                                                 : Parts{math_.waveNumber(node.number).id};
        }
        if (node.op > Op::Parameter && node.op < Op::Add) {
            throw InputError(
                "this may depend only on wave numbers such as kx, on i, and on parameters");
        }
        std::vector<Parts> operands;
        std::vector<NodeId> reals;
        reals.reserve(node.operands.size());
        for (const NodeId operand : node.operands) {
            reals.push_back(operands.emplace_back(parts_.at(operand)).real);
        }
        if (std::ranges::none_of(operands,
                                 [](const Parts& each) { return each.imaginary.has_value(); })) {
            return {reals.empty() ? id : graph_.apply(node.op, reals)};
        }
        return complexOf(node.op, operands);
    }

    Parts complexOf(Op op, const std::vector<Parts>& operands) {
        const Parts& a = operands.front();
        const Parts& b = operands.back();
        switch (op) {
        case Op::Add:
        case Op::Subtract:
            return {apply(op, a.real, b.real), apply(op, imaginaryOf(a), imaginaryOf(b))};
        case Op::Negate:
            return product(a, {graph_.real(-1)});
        case Op::Multiply:
            return product(a, b);
        case Op::Divide:
            return quotient(a, b);
        case Op::Select:
            return {graph_.apply(op, {a.real, operands[1].real, b.real}),
                    graph_.apply(op, {a.real, imaginaryOf(operands[1]), imaginaryOf(b)})};
        case Op::Exp:
            return product({graph_.apply(op, {a.real})}, {graph_.apply(Op::Cos, {imaginaryOf(a)}),
                                                          graph_.apply(Op::Sin, {imaginaryOf(a)})});
        case Op::WholePower:
            return power(a, std::llround(graph_[b.real].constant().real));
        default:
            throw InputError(
                "an imaginary value takes only + - * /, small whole powers, exp and if");
        }
    }

    Parts product(const Parts& a, const Parts& b) {
        return {apply(Op::Subtract, apply(Op::Multiply, a.real, b.real),
                      apply(Op::Multiply, imaginaryOf(a), imaginaryOf(b))),
                apply(Op::Add, apply(Op::Multiply, a.real, imaginaryOf(b)),
                      apply(Op::Multiply, imaginaryOf(a), b.real))};
    }

    Parts quotient(const Parts& a, const Parts& b) {
        const Parts conjugate{b.real, graph_.apply(Op::Negate, {imaginaryOf(b)})};
        const Parts above = product(a, conjugate);
        const NodeId below = product(b, conjugate).real;
        return {apply(Op::Divide, above.real, below), apply(Op::Divide, imaginaryOf(above), below)};
    }

    Parts power(const Parts& base, Index exponent) {
        const Parts one{graph_.real(1)};
        Parts result = one;
        for (Index factors = 0; factors < std::abs(exponent); ++factors) {
            result = product(result, base);
        }
        return exponent < 0 ? quotient(one, result) : result;
    }

    Graph& graph_;
    Arithmetic& math_;
    std::map<NodeId, Parts> parts_;
};

WrittenFactor inverseLaplacianFactor(Arithmetic& math, int dimensions, Place place) {
    const auto call = [&](std::string_view name, const Term& a, const Term& b) {
        return math.call(name, {a, b}, place).value();
    };
    const Term zero = math.real(0);
    Term square = zero;
    for (int axis = 0; axis < dimensions; ++axis) {
        square = call("+", square, call("*", math.waveNumber(axis), math.waveNumber(axis)));
    }
    return {.real = math.choose(call("==", square, zero), zero, call("/", math.real(-1), square)),
            .place = place};
}

} // namespace

WrittenFactor Expressions::factorOfModes(const Expression& expression) {
    const auto outer = builtIn_;
    defineBuiltIn("i", {program_.graph.leaf(Op::Wave, Type::F64, kImaginaryUnit)});
    for (int axis = 0; axis < program_.dimensions; ++axis) {
        defineBuiltIn(std::string{'k', "xyz"[axis]},
                      {program_.graph.leaf(Op::Wave, Type::F64, axis)});
    }
    const Term term = arithmetic_.converted(value(expression), Type::F64);
    builtIn_ = outer;
    return at(expression.token.place, [&] {
        return ComplexParts(program_.graph, arithmetic_).of(term, expression.token.place);
    });
}

Term Expressions::valueOverGrid(const Expression& expression) {
    Term term = value(expression);
    for (const NodeId id : program_.graph.neededBy({&term.id, 1})) {
        if (program_.graph[id].op == Op::Wave) {
            source_.fail(expression.token.place,
                         "wave numbers belong in the second argument of spectral");
        }
    }
    if (shapeOf(program_, {&term.id, 1}, true) != program_.grid) {
        source_.fail(expression.token.place,
                     "this has another shape than the grid: a Fourier operation takes no field "
                     "that is staggered, or lacks an axis");
    }
    return term;
}

Term Expressions::transformed(const Expression& call) {
    const std::string& name = call.token.text;
    const bool isConvolution = name == "convolve";
    if (program_.dimensions == 0) {
        throw InputError("the grid must come first, as in: grid 512, 512");
    }
    requireTorus(program_, name);
    if (call.operands.size() != (name == "inverse_laplacian" ? 1 : 2)) {
        throw InputError(isConvolution ? "convolve takes a kernel and a field, as in convolve(k, u)"
                         : name == "spectral"
                             ? "spectral takes a field and a factor, as in spectral(u, i * kx)"
                             : "inverse_laplacian takes one argument");
    }
    WrittenFactor factor;
    if (isConvolution) {
        factor = {
            .isKernel = true, .real = valueOverGrid(call.operands[0]), .place = call.token.place};
    }
    const Term operand = valueOverGrid(call.operands[isConvolution ? 1 : 0]);
    if (!isConvolution) {
        factor = name == "spectral"
                     ? factorOfModes(call.operands[1])
                     : inverseLaplacianFactor(arithmetic_, program_.dimensions, call.token.place);
    }
    // The field sets the precision. If that is whole, a kernel does.
    const bool byKernel = isConvolution && arithmetic_.typeOfTerm(operand) < Type::F32;
    const Type type = arithmetic_.typeOfTerm(byKernel ? factor.real : operand) == Type::F32
                          ? Type::F32
                          : Type::F64;
    factor.real = arithmetic_.converted(factor.real, type);
    return {hostValues_.transforms().add(arithmetic_.converted(operand, type), factor), true};
}

} // namespace tessera::stencil
