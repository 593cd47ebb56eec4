#include "kinds/stencils/compiler/arithmetic.h"

#include "language/kernels/exponentials.h"

#include <fmt/format.h>
#include <numbers>

#include <cmath>

namespace tessera::stencil {
namespace {

constexpr std::string_view kTooLarge = "this passes the 64 bits of a whole number";
/// A whole power with a larger exponent is a real.
constexpr Index kLargestWholeExponent = 1024;

/// The largest whole number whose power has at most this size.
Index wholeRoot(const Large& size, Index exponent) {
    Large root;
    mpz_root(root.get_mpz_t(), size.get_mpz_t(), exponent);
    return root.get_si();
}

} // namespace

struct Arithmetic::Function {
    std::string_view name;
    Index arity;
    Term (*apply)(Arithmetic&, const Terms&);
    /// What it does to whole constants, if it has an exact form for them.
    std::optional<Op> exactOp;
    /// Whether it is made of other calls, which see to any overflow.
    bool isComposite = false;
};

const std::vector<Arithmetic::Function>& Arithmetic::functions() {
    using A = Arithmetic&;
    using T = const Terms&;
    static const std::vector<Function> kFunctions{
        {"+", 2, [](A a, T t) { return a.binary(Op::Add, t[0], t[1]); }, Op::Add},
        {"-", 2, [](A a, T t) { return a.binary(Op::Subtract, t[0], t[1]); }, Op::Subtract},
        {"*", 2, [](A a, T t) { return a.binary(Op::Multiply, t[0], t[1]); }, Op::Multiply},
        {"/", 2, [](A a, T t) { return a.quotient(t[0], t[1]); }},
        {"^", 2, [](A a, T t) { return a.power(t[0], t[1]); }, Op::Power},
        {"unary -", 1, [](A a, T t) { return a.unary(Op::Negate, t[0]); }, Op::Negate},
        {"<", 2, [](A a, T t) { return a.binary(Op::Less, t[0], t[1]); }, Op::Less},
        {">",
         2,
         [](A a, T t) {
             return a.apply("<", {t[1], t[0]});
         },
         {},
         true},
        {"<=", 2, [](A a, T t) { return a.binary(Op::AtMost, t[0], t[1]); }, Op::AtMost},
        {">=",
         2,
         [](A a, T t) {
             return a.apply("<=", {t[1], t[0]});
         },
         {},
         true},
        {"==", 2, [](A a, T t) { return a.binary(Op::Equal, t[0], t[1]); }, Op::Equal},
        {"!=", 2, [](A a, T t) { return a.opposite(a.apply("==", t)); }, {}, true},
        {"and", 2, [](A a, T t) { return a.both(t[0], t[1]); }},
        {"or", 2, [](A a, T t) { return a.choose(t[0], {a.graph().truth(true)}, t[1]); }},
        {"not", 1, [](A a, T t) { return a.opposite(t[0]); }},
        {"abs", 1, [](A a, T t) { return a.unary(Op::Abs, t[0]); }, Op::Abs},
        {"sqrt", 1, [](A a, T t) { return a.unary(Op::Sqrt, a.asReal(t[0])); }},
        {"floor", 1, [](A a, T t) { return a.floorOf(t[0]); }, {}, true},
        {"min", 2, [](A a, T t) { return a.least(t[0], t[1]); }, {}, true},
        {"max", 2, [](A a, T t) { return a.most(t[0], t[1]); }, {}, true},
        {"clamp", 3, [](A a, T t) { return a.least(a.most(t[0], t[1]), t[2]); }, {}, true},
        {"div", 2, [](A a, T t) { return a.flooredQuotient(t[0], t[1]); }, Op::Divide, true},
        {"mod", 2, [](A a, T t) { return a.remainder(t[0], t[1]); }, Op::Modulo, true},
        {"pow", 2, [](A a, T t) { return a.apply("^", t); }, {}, true},
        {"exp", 1, [](A a, T t) { return a.unary(Op::Exp, a.asReal(t[0])); }},
        {"log", 1, [](A a, T t) { return a.unary(Op::Log, a.asReal(t[0])); }},
        {"sin", 1, [](A a, T t) { return a.unary(Op::Sin, a.asReal(t[0])); }},
        {"cos", 1, [](A a, T t) { return a.unary(Op::Cos, a.asReal(t[0])); }},
        {"tanh", 1, [](A a, T t) { return a.unary(Op::Tanh, a.asReal(t[0])); }},
        {"tan", 1, [](A a, T t) { return a.unary(Op::Tan, a.asReal(t[0])); }},
        {"sinh", 1, [](A a, T t) { return a.unary(Op::Sinh, a.asReal(t[0])); }},
        {"cosh", 1, [](A a, T t) { return a.unary(Op::Cosh, a.asReal(t[0])); }},
        {"erf", 1, [](A a, T t) { return a.unary(Op::Erf, a.asReal(t[0])); }},
        {"atan2", 2, [](A a, T t) { return a.binary(Op::Atan2, a.asReal(t[0]), a.asReal(t[1])); }},
        {"sign", 1, [](A a, T t) { return a.sign(t[0]); }, {}, true},
        {"round", 1, [](A a, T t) { return a.nearest(t[0]); }, {}, true},
        {"ceil",
         1,
         [](A a, T t) { return a.apply("unary -", {a.floorOf(a.apply("unary -", t))}); },
         {},
         true},
        {"bit_and", 2, [](A a, T t) { return a.onBits(Op::BitAnd, t[0], t[1]); }, {}, true},
        {"bit_or", 2, [](A a, T t) { return a.onBits(Op::BitOr, t[0], t[1]); }, {}, true},
        {"bit_xor", 2, [](A a, T t) { return a.onBits(Op::BitXor, t[0], t[1]); }, {}, true},
        {"bit_not", 1, [](A a, T t) { return a.onBits(Op::BitXor, t[0], a.whole(-1)); }, {}, true},
        {"shift_left", 2, [](A a, T t) { return a.onBits(Op::ShiftLeft, t[0], t[1]); }, {}, true},
        {"shift_right",
         2,
         [](A a, T t) { return a.onBits(Op::ShiftLeft, t[0], a.apply("unary -", {t[1]})); },
         {},
         true},
        {"position", 1, [](A a, T t) { return a.position(t[0]); }},
        {"normal", 0, [](A a, T) { return a.normal(); }},
        {"noise", 0,
         [](A a, T) {
             return a.apply("*", {a.normal(), {a.graph().leaf(Op::NoiseScale, Type::F64)}});
         }},
        {"f32", 1, [](A a, T t) { return a.converted(t[0], Type::F32); }, {}, true},
        {"f64", 1, [](A a, T t) { return a.converted(t[0], Type::F64); }, {}, true},
        {"int", 1, [](A a, T t) { return a.truncated(t[0]); }, {}, true},
        {"laplacian", 1, [](A a, T t) { return a.laplacian(t[0]); }, {}, true},
        {"ddx", 1, [](A a, T t) { return a.slope(t[0], 0); }, {}, true},
        {"ddy", 1, [](A a, T t) { return a.slope(t[0], 1); }, {}, true},
        {"ddz", 1, [](A a, T t) { return a.slope(t[0], 2); }, {}, true},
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

std::optional<Term> Arithmetic::call(std::string_view name, const Terms& arguments, Place place) {
    if (std::ranges::count(functions(), name, &Function::name) == 0) {
        return std::nullopt;
    }
    place_ = place;
    return apply(name, arguments);
}

Term Arithmetic::apply(std::string_view name, const Terms& arguments) {
    const Function& function = *std::ranges::find(functions(), name, &Function::name);
    if (std::ssize(arguments) != function.arity) {
        throw InputError(fmt::format("{} takes {}", name, formatCount(function.arity, "argument")));
    }
    if (const auto constant =
            function.exactOp ? folded(*function.exactOp, arguments) : std::nullopt) {
        return *constant;
    }
    const bool overflows =
        std::ranges::any_of(arguments, [](const Term& a) { return a.overflow.has_value(); });
    return overflows && !function.isComposite ? despiteOverflow(function, arguments)
                                              : function.apply(*this, arguments);
}

/// As in 6.022 * 10^23, which would be rounded twice if the power became a double first.
std::optional<Term> Arithmetic::scaledConstant(const Term& factor, const Term& large) {
    const Node node = graph()[factor.id];
    if (!large.exact || factor.fault || node.op != Op::Constant || node.type != Type::F64 ||
        !std::isfinite(node.constant().real)) {
        return std::nullopt;
    }
    constexpr int kDigits = std::numeric_limits<double>::digits;
    int exponent = 0;
    const Large digits(std::ldexp(std::frexp(node.constant().real, &exponent), kDigits));
    const double product = std::ldexp(nearestDouble(digits * *large.exact), exponent - kDigits);
    return std::isnormal(product) ? std::optional(Term{real(product).id, factor.firm})
                                  : std::nullopt;
}

std::optional<Term> Arithmetic::folded(Op op, const Terms& arguments) {
    for (std::size_t at = 0; at < arguments.size() && op == Op::Multiply; ++at) {
        if (std::optional<Term> product = scaledConstant(arguments[at], arguments[1 - at])) {
            return product;
        }
    }
    std::vector<Large> numbers;
    for (const Term& each : arguments) {
        const Node& node = graph()[each.id];
        if (each.fault || node.op != Op::Constant || node.type != Type::Integer ||
            (each.overflow && !each.exact)) {
            return std::nullopt;
        }
        numbers.push_back(each.exact ? *each.exact : Large(node.number));
    }
    const bool isSpecial = op == Op::Power
                               ? numbers.back() > kLargestWholeExponent
                               : (op == Op::Divide || op == Op::Modulo) && numbers.back() == 0;
    const std::optional<Large> result =
        isSpecial ? std::nullopt : exactly(op, numbers.front(), numbers.back());
    if (!result) {
        return std::nullopt;
    }
    if (op == Op::Less || op == Op::AtMost || op == Op::Equal) {
        return Term{graph().truth(*result != 0)};
    }
    if (result->fits_slong_p()) {
        return whole(result->get_si());
    }
    return Term{.id = graph().whole(0),
                .overflow = Overflow{unless(graph().truth(false), place_, kTooLarge).value(),
                                     graph().real(nearestDouble(*result))},
                .exact = std::make_shared<const Large>(*result)};
}

/// The function is applied twice: to whole numbers, and to the reals that stand in for them.
Term Arithmetic::despiteOverflow(const Function& function, const Terms& arguments) {
    Terms wholes = arguments;
    Terms reals = arguments;
    FaultNode overflows;
    for (std::size_t at = 0; at < arguments.size(); ++at) {
        if (const std::optional<Overflow>& overflow = arguments[at].overflow) {
            overflows = firstOf(overflows, overflow->fault);
            wholes[at] = {arguments[at].id, false, arguments[at].fault};
            reals[at] = asReal(arguments[at]);
        }
    }
    Term plain = function.apply(*this, wholes);
    Term wide = function.apply(*this, reals);
    if (typeOfTerm(plain) == Type::Truth) {
        return choose({isClear(overflows.value())}, plain, wide);
    }
    if (typeOfTerm(plain) != Type::Integer || typeOfTerm(wide) == Type::Integer) {
        return wide;
    }
    plain.overflow = {
        firstOf(overflows, plain.overflow ? plain.overflow->fault : FaultNode()).value(), wide.id};
    return plain;
}

Term Arithmetic::wholeProduct(NodeId wrapped, NodeId real, Place place) {
    // The real is not exact, so a product that is all but 2^63 counts as too large.
    const Term fits = binary(Op::Less, unary(Op::Abs, {real}), this->real(0x1.ffffffffffp62));
    return {.id = wrapped, .overflow = Overflow{unless(fits.id, place, kTooLarge).value(), real}};
}

double Arithmetic::boundOn(NodeId id, int depth) const {
    constexpr double kAny = 0x1p63;
    const Node& node = graph()[id];
    const auto of = [&](std::size_t operand) {
        return depth > 0 ? boundOn(node.operands[operand], depth - 1) : kAny;
    };
    switch (node.op) {
    case Op::Constant:
        return std::abs(static_cast<double>(node.number));
    case Op::Coordinate:
        return static_cast<double>(program().grid.size.at(node.number));
    case Op::Read:
        return std::ldexp(1.0,
                          static_cast<int>(8 * bytesOf(program().layers[node.number].storage)));
    case Op::Add:
    case Op::Subtract:
        return of(0) + of(1);
    case Op::Multiply:
        return of(0) * of(1);
    case Op::Negate:
    case Op::Abs:
    case Op::Divide:
        return of(0);
    case Op::Select:
        return std::max(of(1), of(2));
    default:
        return kAny;
    }
}

// A NaN in the first argument comes through.
Term Arithmetic::least(const Term& a, const Term& b) {
    return choose(apply("<", {b, a}), b, a);
}

Term Arithmetic::most(const Term& a, const Term& b) {
    return choose(apply("<", {a, b}), b, a);
}

Term Arithmetic::floorOf(const Term& a) {
    return typeOfTerm(a) == Type::Integer ? a : unary(Op::Floor, a);
}

Term Arithmetic::truncated(const Term& a) {
    if (typeOfTerm(a) < Type::F32 && !a.overflow) {
        return converted(a, Type::Integer);
    }
    const Term real = asReal(a);
    const Term fromReal{
        graph().apply(Op::ToWhole, {real.id}), false,
        firstOf(a.fault, unless(graph().apply(Op::FitsWhole, {real.id}), place_,
                                "this converts NaN, or a number past 64 bits, to a whole number"))};
    return a.overflow ? choose({isClear(a.overflow->fault)}, {a.id, false, a.fault}, fromReal)
                      : fromReal;
}

Term Arithmetic::quotient(const Term& a, const Term& b) {
    return binary(Op::Divide, asReal(a), asReal(b));
}

Term Arithmetic::flooredQuotient(Term a, Term b) {
    match(a, b);
    if (typeOfTerm(a) != Type::Integer) {
        return binary(Op::FlooredDivide, a, b);
    }
    Term result = binary(Op::Divide, converted(a, Type::Integer), converted(b, Type::Integer));
    const Term isZero = binary(Op::Equal, {b.id}, whole(0));
    result.fault = firstOf(
        result.fault, unless(opposite(isZero).id, place_, "this divides a whole number by zero"));
    return result;
}

Term Arithmetic::remainder(Term a, Term b) {
    match(a, b);
    if (typeOfTerm(a) != Type::Integer) {
        return binary(Op::Modulo, a, b);
    }
    return binary(Op::Subtract, {a.id}, binary(Op::Multiply, flooredQuotient(a, b), {b.id}));
}

Term Arithmetic::power(const Term& base, const Term& exponent) {
    requireNumber(base);
    const Node given = graph()[exponent.id];
    const bool isCount = given.op == Op::Constant && given.type == Type::Integer &&
                         !exponent.fault && given.number >= 0 &&
                         given.number <= kLargestWholeExponent;
    if (isCount && given.number <= 1) {
        return given.number == 0 ? Term{whole(1).id, false, base.fault} : base;
    }
    return isCount && typeOfTerm(base) == Type::Integer ? wholePower(base, given.number)
                                                        : realPower(base, exponent);
}

Term Arithmetic::wholePower(const Term& base, Index exponent) {
    Term result = base;
    for (int bit = std::ilogb(exponent) - 1; bit >= 0; --bit) {
        result = binary(Op::Multiply, result, result);
        result = (exponent >> bit & 1) != 0 ? binary(Op::Multiply, result, base) : result;
    }
    const Large limit = Large(1) << 63;
    const Index most = wholeRoot(limit - 1, exponent);
    constexpr int kDepth = 6;
    // Reports are computed in numbers of any size.
    const std::vector<NodeId> needed = graph().neededBy({&base.id, 1});
    if (boundOn(base.id, kDepth) <= static_cast<double>(most) ||
        std::ranges::any_of(needed, [&](NodeId id) { return graph()[id].op == Op::Reduced; })) {
        return result;
    }
    const Term lowest = whole(exponent % 2 == 0 ? -most : -wholeRoot(limit, exponent));
    const Term fits = both(binary(Op::AtMost, lowest, base), binary(Op::AtMost, base, whole(most)));
    if (const FaultNode overflows = unless(fits.id, place_, kTooLarge)) {
        result.overflow = {*overflows, realPower(base, whole(exponent)).id};
    }
    return result;
}

Term Arithmetic::realPower(const Term& base, const Term& exponent) {
    Term x = asReal(base);
    Term y = exponent;
    match(x, y);
    const Node given = graph()[y.id];
    const double count = given.constant().real;
    if (given.op != Op::Constant || y.fault) {
        return binary(Op::Power, x, y);
    }
    // One operation rounds only once, and is quicker.
    if (count == 2 || count == -1) {
        return count == 2 ? binary(Op::Multiply, x, x) : quotient(whole(1), x);
    }
    const bool isFew = count == std::floor(count) && std::abs(count) <= maths::kMostFactors;
    return binary(isFew ? Op::WholePower : Op::Power, x, y);
}

Term Arithmetic::sign(const Term& a) {
    return choose(apply(">", {a, whole(0)}), whole(1),
                  choose(apply("<", {a, whole(0)}), whole(-1), a));
}

/// Halves go away from zero.
Term Arithmetic::nearest(const Term& a) {
    if (typeOfTerm(a) == Type::Integer) {
        return a;
    }
    const Term size = apply("abs", {a});
    const Term down = floorOf(size);
    const Term rounded = choose(apply("<", {apply("-", {size, down}), real(0.5)}), down,
                                apply("+", {down, whole(1)}));
    return choose(apply("<", {a, whole(0)}), apply("unary -", {rounded}), rounded);
}

Term Arithmetic::onBits(Op op, const Term& a, const Term& b) {
    if (typeOfTerm(a) != Type::Integer || typeOfTerm(b) != Type::Integer) {
        throw InputError("only whole numbers have bits: use int(...)");
    }
    return binary(op, converted(a, Type::Integer), converted(b, Type::Integer));
}

Term Arithmetic::entryOf(std::span<const Term> table, Index first, const Term& given, Place place) {
    if (typeOfTerm(given) != Type::Integer) {
        throw InputError("an index is a whole number: use int(...)");
    }
    const Term index = converted(given, Type::Integer);
    const std::function<Term(Index, Index)> among = [&](Index begin, Index end) {
        const Index middle = (begin + end) / 2;
        return begin == middle ? table[begin]
                               : choose(binary(Op::Less, index, whole(first + middle)),
                                        among(begin, middle), among(middle, end));
    };
    Term entry = among(0, std::ssize(table));
    const Term isInside = both(binary(Op::AtMost, whole(first), index),
                               binary(Op::Less, index, whole(first + std::ssize(table))));
    entry.fault = firstOf(
        firstOf(index.fault, unless(isInside.id, place, "this index is past the end of its table")),
        entry.fault);
    return entry;
}

Term Arithmetic::random() {
    // Few enough bits to stay below 1 as a float.
    constexpr Index kLevels = 1 << 24;
    NodeId bits =
        graph().apply(Op::Hash, {graph().leaf(Op::Seed, Type::Integer), graph().whole(0)});
    bits = graph().apply(Op::Hash, {bits, graph().whole(++randomSites_)});
    bits = graph().apply(Op::Hash, {bits, graph().leaf(Op::StepNumber, Type::Integer)});
    for (int axis = program().dimensions - 1; axis >= 0; --axis) {
        bits = graph().apply(Op::Hash, {bits, graph().leaf(Op::Coordinate, Type::Integer, axis)});
    }
    return quotient(remainder({bits}, whole(kLevels)), whole(kLevels));
}

/// Box and Muller's, in floats: the random numbers have no more bits than those.
Term Arithmetic::normal() {
    const Term size = converted(apply("-", {whole(1), random()}), Type::F32);
    const Term angle = converted(apply("*", {real(2 * std::numbers::pi), random()}), Type::F32);
    const Term radius = apply("sqrt", {apply("*", {whole(-2), apply("log", {size})})});
    return {graph().converted(apply("*", {radius, apply("cos", {angle})}).id, Type::F64)};
}

} // namespace tessera::stencil
