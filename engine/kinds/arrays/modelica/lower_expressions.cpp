// The part of FunctionLowering that gives expressions their types, and reads operators.

#include "kinds/arrays/modelica/function_lowering.h"

#include <fmt/format.h>

namespace tessera::array {

Expr FunctionLowering::value(const Expression& written) {
    const auto part = [&](std::size_t at) {
        return [&, at] { return value(written.operands[at]); };
    };
    switch (written.kind) {
    case Form::Number:
        return literal(written);
    case Form::Name:
        return named(written);
    case Form::Element:
        return elementOf(named(written), written);
    case Form::Operator:
        return operatorCall(written);
    case Form::If:
        return choice(scalar(written.operands[0], Type::Boolean), part(1), part(2), written.place);
    case Form::Range: {
        requireSerial(written.place);
        const Range range = rangeOf(written);
        return code_.tabulate({range.length()}, Space::Host, written.place,
                              [&](const Exprs& positions) { return range.at(positions[0]); });
    }
    case Form::List:
        return list(written);
    case Form::Comprehension:
        return comprehension(written);
    case Form::Call:
        if (Exprs results = call(written); !results.empty()) {
            return std::move(results.front());
        }
        fail(written.place, inQuotes(written.text) + " gives no value");
    default:
        fail(written.place, "expected a number, a Boolean or an array");
    }
}

Expr FunctionLowering::scalar(const Expression& written) {
    Expr found = value(written);
    const Type type = found.type;
    return as(type, std::move(found), written.place);
}

Expr FunctionLowering::scalar(const Expression& written, Type type) {
    return as(type, value(written), written.place);
}

Expr FunctionLowering::as(Type type, Expr value, Place place) const {
    if (value.isArray()) {
        fail(place, "expected a single value, not an array");
    }
    requireType(type, value.type, place);
    return value.type == type ? std::move(value) : make(Op::ToReal, std::move(value));
}

void FunctionLowering::requireType(Type needed, Type given, Place place) const {
    if (needed != given && (needed != Type::Real || given != Type::Integer)) {
        fail(place, fmt::format("expected {}, not {}{}", nameOf(needed), nameOf(given),
                                needed == Type::Integer && given == Type::Real
                                    ? ": integer(x) rounds down, and div(a, b) divides Integers"
                                    : ""));
    }
}

Type FunctionLowering::sharedType(const Exprs& values, Place place) const {
    const Type widest = std::ranges::max_element(values, {}, &Expr::type)->type;
    for (const Expr& value : values) {
        requireType(widest, value.type, place);
    }
    return widest;
}

Expr FunctionLowering::number(Expr value, Place place) const {
    if (value.type == Type::Boolean) {
        fail(place, "expected a number, not a Boolean");
    }
    return value;
}

Expr FunctionLowering::literal(const Expression& written) const {
    if (written.text.find_first_of(".eE") == std::string::npos) {
        if (const auto parsed = parseNumber<Index>(written.text)) {
            return whole(*parsed);
        }
    } else if (const auto parsed = parseNumber<double>(written.text)) {
        return real(*parsed);
    }
    fail(written.place, "this number is out of range");
}

/// Only the branch that is chosen runs.
Expr FunctionLowering::choice(const Expr& condition, const std::function<Expr()>& yes,
                              const std::function<Expr()>& no, Place place) {
    Exprs values(2);
    std::array codes{code_.apart([&] { values[0] = yes(); }),
                     code_.apart([&] { values[1] = no(); })};
    const Type type = sharedType(values, place);
    const Index rank = code_.rankOf(values[0]);
    if (rank == 0 && codes[0].empty() && codes[1].empty()) {
        return make(Op::Select, condition, as(type, std::move(values[0]), place),
                    as(type, std::move(values[1]), place));
    }
    Expr result =
        code_.read(rank == 0 ? code_.newScalar(type)
                             : code_.newArray(type, rank, code_.variableOf(values[0]).space));
    for (const std::size_t side : {0, 1}) {
        codes.at(side) = code_.apart([&] {
            code_.emit(std::move(codes.at(side)));
            if (rank == 0) {
                code_.assign(result, as(type, values[side], place));
            } else {
                code_.assignArray(result.number, fitting(result, values[side], place), place);
            }
        });
    }
    code_.branch(condition, std::move(codes[0]), std::move(codes[1]));
    return result;
}

Expr FunctionLowering::operatorCall(const Expression& written, const Expression* wantedIn) {
    const std::string& sign = written.text;
    const Place place = written.place;
    if (sign == "and" || sign == "or") {
        const bool both = sign == "and";
        const Expr first = scalar(written.operands[0], Type::Boolean);
        Expr found = choice(
            both ? first : make(Op::Not, first),
            [&] { return scalar(written.operands[1], Type::Boolean); },
            [&] { return truth(!both); }, place);
        // In this form, more can be proved from it.
        return found.op == Op::Select && !first.isConstant()
                   ? make(both ? Op::And : Op::Or, first, std::move(found.operands[1]))
                   : found;
    }
    Exprs operands;
    for (const Expression& operand : written.operands) {
        operands.push_back(value(operand));
    }
    const auto arrays = std::ranges::count_if(operands, &Expr::isArray);
    if (sign == "*" && arrays == 2) {
        return product(operands[0], operands[1], place, wantedIn);
    }
    const bool dotted = sign.starts_with('.');
    const bool suits = arrays == 0 || dotted || operands.size() == 1 || sign == "*" ||
                       (sign == "/" && !operands[1].isArray()) ||
                       ((sign == "+" || sign == "-") && arrays == 2);
    if (!suits) {
        fail(place, fmt::format("{} does not apply to these arrays: .+ .- .* ./ and .^ go element "
                                "by element",
                                inQuotes(sign)));
    }
    return elementwise(std::move(operands), place, [&](Exprs elements) {
        return applyOperator(sign.substr(dotted ? 1 : 0), std::move(elements), place);
    });
}

Expr FunctionLowering::applyOperator(std::string_view sign, Exprs operands, Place place) {
    Expr& a = operands.front();
    Expr& b = operands.back();
    if (sign == "not") {
        return make(Op::Not, as(Type::Boolean, std::move(a), place));
    }
    if (operands.size() == 1) {
        return sign == "-" ? unwrapped(Op::Negate, {number(std::move(a), place)}, place)
                           : number(std::move(a), place);
    }
    if (sign == "^") {
        return powerOf(as(Type::Real, std::move(a), place), number(std::move(b), place), place);
    }
    static const std::map<std::string_view, Op> kOperators{
        {"+", Op::Add},    {"-", Op::Subtract}, {"*", Op::Multiply}, {"/", Op::Divide},
        {"<", Op::Less},   {">", Op::Less},     {"<=", Op::AtMost},  {">=", Op::AtMost},
        {"==", Op::Equal}, {"<>", Op::Equal}};
    const Op op = kOperators.at(sign);
    const Type type = op == Op::Divide ? Type::Real : sharedType(operands, place);
    if (op == Op::Divide) {
        file_.noteAvoidable(Op::NonZero, place);
        b = divisor(number(std::move(b), place), place);
    }
    for (Expr& operand : operands) {
        operand =
            as(type, op < Op::Less ? number(std::move(operand), place) : std::move(operand), place);
    }
    if (sign.starts_with('>')) {
        std::swap(a, b);
    }
    Expr result = unwrapped(op, std::move(operands), place);
    return sign == "<>" ? make(Op::Not, std::move(result)) : result;
}

} // namespace tessera::array
