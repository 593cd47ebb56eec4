#include "kinds/arrays/compiler/spelling.h"

#include <fmt/format.h>

#include <cmath>
#include <map>

namespace tessera::array {

const char* cTypeOf(Type type) {
    return type == Type::Real ? "double" : "Whole";
}

std::string constantText(const Expr& constant) {
    const double value = Cell{constant.number}.real;
    if (constant.type == Type::Real && std::isfinite(value)) {
        return fmt::format(fmt::runtime(std::signbit(value) ? "({:#})" : "{:#}"), value);
    }
    if (constant.type != Type::Real && constant.number >= 0) {
        return fmt::format("{}L", constant.number);
    }
    return fmt::format("sameBits<{}>({:#x}UL)", cTypeOf(constant.type),
                       static_cast<std::uint64_t>(constant.number));
}

const char* patternOf(Op op, Type operandType) {
    static const std::map<Op, std::array<const char*, 2>> kPatterns{
        {Op::GlobalId, {"(item.global[{0}] + 1)"}},
        {Op::LocalId, {"(item.local[{0}] + 1)"}},
        {Op::GroupId, {"(item.group[{0}] + 1)"}},
        {Op::GlobalSize, {"item.call.geometry.size[{0}]"}},
        {Op::LocalSize, {"item.call.geometry.groupSize[{0}]"}},
        {Op::GroupCount, {"item.call.geometry.groups({0})"}},
        {Op::Dimensions, {"item.call.geometry.dimensions"}},
        {Op::InRange, {"inRange(item, {2}, {0}, {1})"}},
        {Op::NonZero, {"nonZero(item, {2}, {0})"}},
        {Op::Defined, {"defined(item, {2}, {0}, {1})"}},
        {Op::SameSize, {"sameSize(item, {2}, {0}, {1})"}},
        {Op::Select, {"({0} ? {1} : {2})"}},
        {Op::And, {"({0} && {1})"}},
        {Op::Or, {"({0} || {1})"}},
        {Op::Not, {"(!{0})"}},
        {Op::Negate, {"negate({0})", "(-{0})"}},
        {Op::Magnitude, {"magnitude({0})"}},
        {Op::Sqrt, {"sqrt({0})"}},
        {Op::Floor, {"floor({0})"}},
        {Op::ToWhole, {"toWhole({0})"}},
        {Op::ToReal, {"double({0})"}},
        {Op::Exp, {"maths::exp<Pair>({0}).product()"}},
        {Op::Log, {"maths::log<Pair>({0})"}},
        {Op::Log10, {"maths::log10<Pair>({0})"}},
        {Op::Sin, {"maths::turnedSine({0}, 0.0)"}},
        {Op::Cos, {"maths::turnedSine({0}, 1.0)"}},
        {Op::Tan, {"maths::tan({0})"}},
        {Op::Sinh, {"maths::sinh<Pair>({0})"}},
        {Op::Cosh, {"maths::cosh<Pair>({0})"}},
        {Op::Tanh, {"maths::tanh<Pair>({0})"}},
        {Op::Add, {"add({0}, {1})", "({0} + {1})"}},
        {Op::Subtract, {"subtract({0}, {1})", "({0} - {1})"}},
        {Op::Multiply, {"multiply({0}, {1})", "({0} * {1})"}},
        {Op::Divide, {"divide({0}, {1})", "({0} / {1})"}},
        {Op::Modulo, {"modulo({0}, {1})", "realModulo({0}, {1})"}},
        {Op::WholeQuotient, {"wholeQuotient({0}, {1})"}},
        {Op::Remainder, {"maths::truncatedRemainder({0}, {1})"}},
        {Op::Power, {"power({0}, Whole{{{1}}})"}},
        {Op::RealPower, {"power({0}, {1})"}},
        {Op::Least, {"least({0}, {1})"}},
        {Op::Most, {"most({0}, {1})"}},
        {Op::Length, {"lengthOf({0}, {1}, {2})"}},
        {Op::Less, {"({0} < {1})"}},
        {Op::AtMost, {"({0} <= {1})"}},
        {Op::Equal, {"({0} == {1})"}}};
    const auto [general, ofReals] = kPatterns.at(op);
    return operandType == Type::Real && ofReals != nullptr ? ofReals : general;
}

} // namespace tessera::array
