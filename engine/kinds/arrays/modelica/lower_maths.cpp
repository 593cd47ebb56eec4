// The part of FunctionLowering that reads functions of numbers, and checks their arguments.

#include "kinds/arrays/modelica/function_lowering.h"

namespace tessera::array {
namespace {

bool overflows(Op op, Index a, Index b) {
    Index result = 0;
    switch (op) {
    case Op::Add:
        return __builtin_add_overflow(a, b, &result);
    case Op::Subtract:
        return __builtin_sub_overflow(a, b, &result);
    case Op::Multiply:
        return __builtin_mul_overflow(a, b, &result);
    case Op::Divide:
        return b == -1 && overflows(Op::Subtract, 0, a);
    case Op::Negate:
    case Op::Magnitude:
        return overflows(Op::Subtract, 0, a);
    default:
        return false;
    }
}

Expr differsFromZero(const Expr& value) {
    return make(Op::Not, make(Op::Equal, value, real(0)));
}

/// True of a NaN, which has had its own cause.
Expr isNotNegative(const Expr& value) {
    return make(Op::Not, make(Op::Less, value, real(0)));
}

} // namespace

void FunctionLowering::requireDefined(Expr holds, Undefined cause, Place place) {
    Expr check =
        operation(Op::Defined, {std::move(holds), whole(static_cast<Index>(cause))}, place);
    if (!check.isConstant()) {
        file_.noteAvoidable(Op::Defined, place);
        code_.emit({Instruction::Kind::Check, place, {}, {std::move(check)}});
    }
}

Expr FunctionLowering::unwrapped(Op op, Exprs operands, Place place) {
    if (operands.front().type == Type::Integer &&
        std::ranges::all_of(operands, &Expr::isConstant)) {
        requireDefined(truth(!overflows(op, operands.front().number, operands.back().number)),
                       Undefined::Overflow, place);
    }
    return operation(op, std::move(operands));
}

Expr FunctionLowering::divisor(Expr value, Place place) {
    // An Integer's check can often be proved needless, which leaves a loop fit for vectors.
    if (value.type == Type::Integer) {
        return operation(Op::NonZero, {std::move(value)}, place);
    }
    Expr kept = code_.kept(std::move(value));
    requireDefined(differsFromZero(kept), Undefined::Quotient, place);
    return kept;
}

Expr FunctionLowering::powerOf(const Expr& base, const Expr& exponent, Place place) {
    const Expr x = code_.kept(base);
    const Expr y = code_.kept(exponent);
    const Expr realY = as(Type::Real, y, place);
    const Expr isWhole =
        y.type == Type::Integer ? truth(true) : make(Op::Equal, make(Op::Floor, y), y);
    requireDefined(make(Op::And, make(Op::Or, isWhole, isNotNegative(x)),
                        make(Op::Or, isNotNegative(realY), differsFromZero(x))),
                   Undefined::Power, place);
    if (y.type == Type::Integer) {
        return make(Op::Power, x, y);
    }
    const Expr count = make(Op::ToWhole, y);
    const bool isCount =
        count.isConstant() && make(Op::Equal, make(Op::ToReal, count), y).number != 0;
    return isCount ? make(Op::Power, x, count) : make(Op::RealPower, x, y);
}

Expr FunctionLowering::scalarFunction(const std::string& name, Exprs arguments, Place place) {
    const Type type = sharedType(arguments, place);
    for (Expr& argument : arguments) {
        argument = as(type, std::move(argument), place);
    }
    if (name == "min" || name == "max") {
        return operation(name == "min" ? Op::Least : Op::Most, std::move(arguments));
    }
    if (arguments.size() == 2) {
        return division(name, std::move(arguments), place);
    }
    if (name == "abs" || (name == "integer" && type == Type::Integer)) {
        return name == "abs" ? unwrapped(Op::Magnitude, std::move(arguments), place) : arguments[0];
    }
    const Expr x = code_.kept(as(Type::Real, std::move(arguments[0]), place));
    if (name == "sign") {
        return make(Op::Select, make(Op::Less, x, real(0)), whole(-1),
                    make(Op::Select, make(Op::Less, real(0), x), whole(1), whole(0)));
    }
    if (name == "integer") {
        requireDefined(
            make(Op::And, make(Op::AtMost, real(-0x1p63), x), make(Op::Less, x, real(0x1p63))),
            Undefined::Conversion, place);
        return make(Op::ToWhole, make(Op::Floor, x));
    }
    if (name == "floor" || name == "ceil") {
        return name == "floor" ? make(Op::Floor, x)
                               : make(Op::Negate, make(Op::Floor, make(Op::Negate, x)));
    }
    const Op op = std::ranges::find(kMathsFunctions, name, [](const auto& each) {
                      return each.first;
                  })->second;
    if (op == Op::Sqrt) {
        requireDefined(isNotNegative(x), Undefined::Root, place);
    } else if (op == Op::Log || op == Op::Log10) {
        requireDefined(make(Op::Less, real(0), x), Undefined::Logarithm, place);
    }
    return make(op, x);
}

Expr FunctionLowering::division(const std::string& name, Exprs arguments, Place place) {
    const Expr a = code_.kept(std::move(arguments[0]));
    const Expr b = code_.kept(divisor(std::move(arguments[1]), place));
    if (name == "mod") {
        return make(Op::Modulo, a, b);
    }
    if (a.type == Type::Real) {
        return make(name == "div" ? Op::WholeQuotient : Op::Remainder, a, b);
    }
    return name == "div" ? unwrapped(Op::Divide, {a, b}, place) : a - make(Op::Divide, a, b) * b;
}

} // namespace tessera::array
