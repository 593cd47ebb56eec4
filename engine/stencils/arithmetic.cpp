#include "stencils/arithmetic.h"

#include "core/errors.h"
#include "core/text.h"
#include "stencils/maths.h"

#include <fmt/format.h>

#include <bit>

namespace tessera::stencil {

struct Arithmetic::Function {
    std::string_view name;
    Index arity;
    Term (*apply)(Arithmetic&, const Terms&);
};

const std::vector<Arithmetic::Function>& Arithmetic::functions() {
    using A = Arithmetic&;
    using T = const Terms&;
    static const std::vector<Function> kFunctions{
        {"+", 2, [](A a, T t) { return a.binary(Op::Add, t[0], t[1]); }},
        {"-", 2, [](A a, T t) { return a.binary(Op::Subtract, t[0], t[1]); }},
        {"*", 2, [](A a, T t) { return a.binary(Op::Multiply, t[0], t[1]); }},
        {"/", 2, [](A a, T t) { return a.quotient(t[0], t[1]); }},
        {"^", 2, [](A a, T t) { return a.power(t[0], t[1]); }},
        {"unary -", 1, [](A a, T t) { return a.unary(Op::Negate, t[0]); }},
        {"<", 2, [](A a, T t) { return a.binary(Op::Less, t[0], t[1]); }},
        {">", 2, [](A a, T t) { return a.binary(Op::Less, t[1], t[0]); }},
        {"<=", 2, [](A a, T t) { return a.binary(Op::AtMost, t[0], t[1]); }},
        {">=", 2, [](A a, T t) { return a.binary(Op::AtMost, t[1], t[0]); }},
        {"==", 2, [](A a, T t) { return a.binary(Op::Equal, t[0], t[1]); }},
        {"!=", 2, [](A a, T t) { return a.opposite(a.binary(Op::Equal, t[0], t[1])); }},
        {"and", 2, [](A a, T t) { return a.both(t[0], t[1]); }},
        {"or", 2, [](A a, T t) { return a.choose(t[0], {a.graph_.truth(true)}, t[1]); }},
        {"not", 1, [](A a, T t) { return a.opposite(t[0]); }},
        {"abs", 1, [](A a, T t) { return a.unary(Op::Abs, t[0]); }},
        {"sqrt", 1, [](A a, T t) { return a.unary(Op::Sqrt, a.asReal(t[0])); }},
        {"floor", 1, [](A a, T t) { return a.floorOf(t[0]); }},
        {"min", 2, [](A a, T t) { return a.least(t[0], t[1]); }},
        {"max", 2, [](A a, T t) { return a.most(t[0], t[1]); }},
        {"clamp", 3, [](A a, T t) { return a.least(a.most(t[0], t[1]), t[2]); }},
        {"div", 2, [](A a, T t) { return a.flooredQuotient(t[0], t[1]); }},
        {"mod", 2, [](A a, T t) { return a.remainder(t[0], t[1]); }},
        {"pow", 2, [](A a, T t) { return a.power(t[0], t[1]); }},
        {"exp", 1, [](A a, T t) { return a.inDoubles(expOf, t[0]); }},
        {"log", 1, [](A a, T t) { return a.inDoubles(logOf, t[0]); }},
        {"sin", 1, [](A a, T t) { return a.inDoubles(sinOf, t[0]); }},
        {"cos", 1, [](A a, T t) { return a.inDoubles(cosOf, t[0]); }},
        {"tanh", 1, [](A a, T t) { return a.inDoubles(tanhOf, t[0]); }},
        {"f32", 1, [](A a, T t) { return a.converted(t[0], Type::F32); }},
        {"f64", 1, [](A a, T t) { return a.converted(t[0], Type::F64); }},
        {"int", 1, [](A a, T t) { return a.converted(t[0], Type::Integer); }},
        {"laplacian", 1, [](A a, T t) { return a.laplacian(t[0]); }},
        {"ddx", 1, [](A a, T t) { return a.slope(t[0], 0); }},
        {"ddy", 1, [](A a, T t) { return a.slope(t[0], 1); }},
        {"ddz", 1, [](A a, T t) { return a.slope(t[0], 2); }},
        {"random", 0, [](A a, T) { return a.random(); }}};
    return kFunctions;
}

std::vector<std::string> Arithmetic::functionNames() {
    std::vector<std::string> names;
    for (const Function& function : functions()) {
        if (function.name.size() > 2) {
            names.emplace_back(function.name);
        }
    }
    return names;
}

std::optional<Term> Arithmetic::call(std::string_view name, const Terms& arguments) {
    const auto function = std::ranges::find(functions(), name, &Function::name);
    if (function == functions().end()) {
        return std::nullopt;
    }
    if (std::ssize(arguments) != function->arity) {
        throw InputError(
            fmt::format("{} takes {}", name, formatCount(function->arity, "argument")));
    }
    return function->apply(*this, arguments);
}

void Arithmetic::requireTruth(Term a) const {
    if (typeOfTerm(a) != Type::Truth) {
        throw InputError("expected a condition, such as u > 0, not a number");
    }
}

void Arithmetic::requireNumber(Term a) const {
    if (typeOfTerm(a) == Type::Truth) {
        throw InputError("expected a number, not a condition: int(...) makes it 0 or 1");
    }
}

void Arithmetic::match(Term& a, Term& b) {
    requireNumber(a);
    requireNumber(b);
    const Type type =
        a.firm == b.firm ? std::max(typeOfTerm(a), typeOfTerm(b)) : typeOfTerm(a.firm ? a : b);
    const bool firm = a.firm || b.firm;
    a = {graph_.converted(a.id, type), firm};
    b = {graph_.converted(b.id, type), firm};
}

Term Arithmetic::converted(Term a, Type type) {
    const Term number = typeOfTerm(a) == Type::Truth ? choose(a, whole(1), whole(0)) : a;
    return {graph_.converted(number.id, type), type != Type::Integer};
}

Term Arithmetic::asReal(Term a) {
    requireNumber(a);
    return a.firm ? a : Term{graph_.converted(a.id, Type::F64)};
}

Term Arithmetic::unary(Op op, Term a) {
    requireNumber(a);
    return {graph_.apply(op, {a.id}), a.firm};
}

Term Arithmetic::binary(Op op, Term a, Term b) {
    match(a, b);
    const NodeId id = graph_.apply(op, {a.id, b.id});
    return {id, a.firm && graph_[id].type != Type::Truth};
}

Term Arithmetic::choose(Term condition, Term yes, Term no) {
    requireTruth(condition);
    if (typeOfTerm(yes) == Type::Truth) {
        requireTruth(no);
    } else {
        match(yes, no);
    }
    return {graph_.apply(Op::Select, {condition.id, yes.id, no.id}), yes.firm};
}

Term Arithmetic::both(Term a, Term b) {
    requireTruth(b);
    return choose(a, b, {graph_.truth(false)});
}

Term Arithmetic::opposite(Term a) {
    return choose(a, {graph_.truth(false)}, {graph_.truth(true)});
}

Term Arithmetic::inDoubles(NodeId (*function)(Graph&, NodeId), Term a) {
    a = asReal(a);
    return {graph_.converted(function(graph_, graph_.converted(a.id, Type::F64)), typeOfTerm(a)),
            a.firm};
}

// A NaN in the first argument comes through.

Term Arithmetic::least(Term a, Term b) {
    return choose(binary(Op::Less, b, a), b, a);
}

Term Arithmetic::most(Term a, Term b) {
    return choose(binary(Op::Less, a, b), b, a);
}

Term Arithmetic::floorOf(Term a) {
    return typeOfTerm(a) == Type::Integer ? a : unary(Op::Floor, a);
}

Term Arithmetic::quotient(Term a, Term b) {
    return binary(Op::Divide, asReal(a), asReal(b));
}

Term Arithmetic::flooredQuotient(Term a, Term b) {
    return floorOf(binary(Op::Divide, a, b));
}

Term Arithmetic::remainder(Term a, Term b) {
    return binary(Op::Subtract, a, binary(Op::Multiply, flooredQuotient(a, b), b));
}

Term Arithmetic::power(Term base, Term exponent) {
    constexpr Index kMostFactors = 1024;
    requireNumber(base);
    const Node given = graph_[exponent.id];
    if (given.op != Op::Constant || given.type != Type::Integer || given.number < -kMostFactors ||
        given.number > kMostFactors) {
        Term like = asReal(base);
        match(like, exponent);
        const Term scaled =
            binary(Op::Multiply, inDoubles(logOf, converted(base, Type::F64)), exponent);
        const Term result{graph_.converted(inDoubles(expOf, scaled).id, typeOfTerm(like)),
                          like.firm};
        return choose(binary(Op::Equal, exponent, whole(0)), whole(1), result);
    }
    if (given.number <= 0) {
        return given.number == 0 ? whole(1)
                                 : quotient(whole(1), power(asReal(base), whole(-given.number)));
    }
    if (given.number == 1) {
        return base;
    }
    const Term root = power(base, whole(given.number / 2));
    const Term square = binary(Op::Multiply, root, root);
    return given.number % 2 == 0 ? square : binary(Op::Multiply, square, base);
}

Term Arithmetic::beside(Term a, int axis, Index distance) {
    if (axis >= program_.dimensions) {
        throw InputError(
            fmt::format("this grid has only {}", formatCount(program_.dimensions, "dimension")));
    }
    Triple offset{};
    offset.at(axis) = distance;
    return {graph_.shifted(a.id, offset), a.firm};
}

Term Arithmetic::laplacian(Term a) {
    Term sum = binary(Op::Add, beside(a, 0, -1), beside(a, 0, 1));
    for (int axis = 1; axis < program_.dimensions; ++axis) {
        sum = binary(Op::Add, binary(Op::Add, sum, beside(a, axis, -1)), beside(a, axis, 1));
    }
    return binary(Op::Subtract, sum,
                  binary(Op::Multiply, whole(Index{2} * program_.dimensions), a));
}

Term Arithmetic::slope(Term a, int axis) {
    return binary(Op::Multiply, binary(Op::Subtract, beside(a, axis, 1), beside(a, axis, -1)),
                  real(0.5));
}

Term Arithmetic::random() {
    // Few enough bits to stay below 1 as a float.
    constexpr Index kLevels = 1 << 24;
    NodeId bits = graph_.apply(Op::Hash, {graph_.leaf(Op::Seed, Type::Integer), graph_.whole(0)});
    bits = graph_.apply(Op::Hash, {bits, graph_.whole(++randomSites_)});
    bits = graph_.apply(Op::Hash, {bits, graph_.leaf(Op::StepNumber, Type::Integer)});
    for (int axis = program_.dimensions - 1; axis >= 0; --axis) {
        bits = graph_.apply(Op::Hash, {bits, graph_.leaf(Op::Coordinate, Type::Integer, axis)});
    }
    return quotient(remainder({bits}, whole(kLevels)), whole(kLevels));
}

} // namespace tessera::stencil
