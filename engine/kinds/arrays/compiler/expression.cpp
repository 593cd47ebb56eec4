#include "kinds/arrays/compiler/expression.h"

#include "kinds/arrays/kernels/operations.h"

namespace tessera::array {
namespace {

Cell cellOf(double value) {
    return {.real = value};
}

Cell cellOf(bool value) {
    return {value ? 1 : 0};
}

Cell calculateReal(Op op, double a, Cell second) {
    const double b = second.real;
    switch (op) {
    case Op::Negate:
        return cellOf(-a);
    case Op::Magnitude:
        return cellOf(magnitude(a));
    case Op::Sqrt:
        return cellOf(sqrt(a));
    case Op::Floor:
        return cellOf(floor(a));
    case Op::ToWhole:
        return {toWhole(a)};
    case Op::Exp:
        return cellOf(maths::exp<Pair>(a).product());
    case Op::Log:
        return cellOf(maths::log<Pair>(a));
    case Op::Log10:
        return cellOf(maths::log10<Pair>(a));
    case Op::Sin:
    case Op::Cos:
        return cellOf(maths::turnedSine(a, op == Op::Sin ? 0.0 : 1.0));
    case Op::Tan:
        return cellOf(maths::tan(a));
    case Op::Sinh:
        return cellOf(maths::sinh<Pair>(a));
    case Op::Cosh:
        return cellOf(maths::cosh<Pair>(a));
    case Op::Tanh:
        return cellOf(maths::tanh<Pair>(a));
    case Op::Modulo:
        return cellOf(realModulo(a, b));
    case Op::WholeQuotient:
        return cellOf(wholeQuotient(a, b));
    case Op::Remainder:
        return cellOf(maths::truncatedRemainder(a, b));
    case Op::RealPower:
        return cellOf(power(a, b));
    case Op::Add:
        return cellOf(a + b);
    case Op::Subtract:
        return cellOf(a - b);
    case Op::Multiply:
        return cellOf(a * b);
    case Op::Divide:
        return cellOf(a / b);
    case Op::Power:
        return cellOf(power(a, second.whole));
    case Op::Least:
        return cellOf(least(a, b));
    case Op::Most:
        return cellOf(most(a, b));
    case Op::Less:
        return cellOf(a < b);
    case Op::AtMost:
        return cellOf(a <= b);
    default:
        return cellOf(a == b);
    }
}

Cell calculateWhole(Op op, Whole a, Whole b, Whole c) {
    switch (op) {
    case Op::Not:
        return cellOf(a == 0);
    case Op::Negate:
        return {negate(a)};
    case Op::Magnitude:
        return {magnitude(a)};
    case Op::ToReal:
        return cellOf(static_cast<double>(a));
    case Op::Add:
        return {add(a, b)};
    case Op::Subtract:
        return {subtract(a, b)};
    case Op::Multiply:
        return {multiply(a, b)};
    case Op::Divide:
        return {divide(a, b)};
    case Op::Modulo:
        return {modulo(a, b)};
    case Op::Least:
        return {least(a, b)};
    case Op::Most:
        return {most(a, b)};
    case Op::Length:
        return {lengthOf(a, b, c)};
    case Op::Less:
        return cellOf(a < b);
    case Op::AtMost:
        return cellOf(a <= b);
    default:
        return cellOf(a == b);
    }
}

Type typeOfResult(Op op, const std::vector<Expr>& operands) {
    if (op == Op::ToWhole) {
        return Type::Integer;
    }
    if (op == Op::ToReal) {
        return Type::Real;
    }
    return op >= Op::Less ? Type::Boolean : operands[op == Op::Select ? 1 : 0].type;
}

bool isWhole(const Expr& expr, Whole value) {
    return expr.isConstant() && expr.type == Type::Integer && expr.number == value;
}

} // namespace

Expr whole(Index value) {
    return {Op::Constant, Type::Integer, value};
}

Expr real(double value) {
    return {Op::Constant, Type::Real, sameBits<Whole>(value)};
}

Expr truth(bool value) {
    return {Op::Constant, Type::Boolean, value ? 1 : 0};
}

Expr operation(Op op, std::vector<Expr> operands, Place place) {
    const Type type = typeOfResult(op, operands);
    const auto cell = [&](std::size_t at) {
        return Cell{at < operands.size() ? operands[at].number : 0};
    };
    if (op == Op::Select && operands[0].isConstant()) {
        return std::move(operands[operands[0].number != 0 ? 1 : 2]);
    }
    if ((op == Op::And || op == Op::Or) && operands[0].isConstant()) {
        return std::move(operands[(operands[0].number != 0) == (op == Op::And) ? 1 : 0]);
    }
    if (std::ranges::all_of(operands, &Expr::isConstant)) {
        if (op >= Op::Not) {
            return {Op::Constant, type,
                    calculate(op, operands[0].type, cell(0), cell(1), cell(2)).whole};
        }
        if (faultOf(op, cell(0).whole, cell(1).whole) == Fault::None) {
            return std::move(operands[0]);
        }
    }
    const Whole neutral = op == Op::Multiply ? 1 : 0;
    if (op >= Op::Add && op <= Op::Multiply && isWhole(operands[1], neutral)) {
        return std::move(operands[0]);
    }
    if ((op == Op::Add || op == Op::Multiply) && isWhole(operands[0], neutral)) {
        return std::move(operands[1]);
    }
    return {op, type, 0, std::move(operands), place};
}

Expr operator+(Expr a, Expr b) {
    return make(Op::Add, std::move(a), std::move(b));
}

Expr operator-(Expr a, Expr b) {
    return make(Op::Subtract, std::move(a), std::move(b));
}

Expr operator*(Expr a, Expr b) {
    return make(Op::Multiply, std::move(a), std::move(b));
}

Fault faultOf(Op check, Whole value, Whole limit) {
    if (check == Op::InRange) {
        return value >= 1 && value <= limit ? Fault::None : Fault::Subscript;
    }
    if (check == Op::Defined) {
        return value != 0 ? Fault::None : Fault::Undefined;
    }
    if (check == Op::NonZero) {
        return value != 0 ? Fault::None : Fault::Zero;
    }
    return value == limit ? Fault::None : Fault::Size;
}

Cell calculate(Op op, Type type, Cell a, Cell b, Cell c) {
    return type == Type::Real ? calculateReal(op, a.real, b)
                              : calculateWhole(op, a.whole, b.whole, c.whole);
}

} // namespace tessera::array
