#include "kinds/stencils/ready/formula_values.h"

#include <fmt/format.h>

#include <cmath>

namespace tessera::ready {
namespace {

using ValueKind = FormulaValue::Kind;
using Binding = FormulaValue::Binding;

struct COperator {
    std::string_view symbol;
    Binding binding;
    /// For whole numbers.
    double (*fold)(double, double);
};

template <class Comparison> double foldedTruth(double left, double right) {
    return Comparison{}(left, right) ? 1 : 0;
}

constexpr std::array<COperator, 13> kCOperators{
    {{"||", Binding::Or, [](double p, double q) { return std::max(p, q); }},
     {"&&", Binding::And, [](double p, double q) { return std::min(p, q); }},
     {"==", Binding::Comparison, foldedTruth<std::equal_to<>>},
     {"!=", Binding::Comparison, foldedTruth<std::not_equal_to<>>},
     {"<", Binding::Comparison, foldedTruth<std::less<>>},
     {">", Binding::Comparison, foldedTruth<std::greater<>>},
     {"<=", Binding::Comparison, foldedTruth<std::less_equal<>>},
     {">=", Binding::Comparison, foldedTruth<std::greater_equal<>>},
     {"+", Binding::Sum, [](double p, double q) { return p + q; }},
     {"-", Binding::Sum, [](double p, double q) { return p - q; }},
     {"*", Binding::Product, [](double p, double q) { return p * q; }},
     {"/", Binding::Product, [](double p, double q) { return std::trunc(p / q); }},
     {"%", Binding::Product, [](double p, double q) { return std::fmod(p, q); }}}};

struct CFunction {
    std::string_view name;
    std::size_t arity;
    /// Empty if the model calls it the same.
    std::string_view here;
};

const std::vector<CFunction>& cFunctions() {
    static const std::vector<CFunction> kKnown{{"sqrt", 1},
                                               {"rsqrt", 1},
                                               {"exp", 1},
                                               {"exp2", 1},
                                               {"exp10", 1},
                                               {"log", 1},
                                               {"log2", 1},
                                               {"log10", 1},
                                               {"sin", 1},
                                               {"cos", 1},
                                               {"tan", 1},
                                               {"asin", 1},
                                               {"acos", 1},
                                               {"atan", 1},
                                               {"atan2", 2},
                                               {"sinh", 1},
                                               {"cosh", 1},
                                               {"tanh", 1},
                                               {"floor", 1},
                                               {"ceil", 1},
                                               {"trunc", 1},
                                               {"round", 1},
                                               {"fmod", 2},
                                               {"hypot", 2},
                                               {"sign", 1},
                                               {"abs", 1},
                                               {"min", 2},
                                               {"max", 2},
                                               {"fmin", 2},
                                               {"fmax", 2},
                                               {"mix", 3},
                                               {"smoothstep", 3},
                                               {"mad", 3},
                                               {"fma", 3, "mad"},
                                               {"fabs", 1, "abs"},
                                               {"clamp", 3, "fclamp"},
                                               {"step", 2, "threshold"},
                                               {"pow", 2, "power"},
                                               {"pown", 2, "power"},
                                               {"powr", 2, "pow"},
                                               {"select", 3},
                                               {"isgreater", 2, ">"},
                                               {"isgreaterequal", 2, ">="},
                                               {"isless", 2, "<"},
                                               {"islessequal", 2, "<="},
                                               {"isequal", 2, "=="},
                                               {"isnotequal", 2, "!="}};
    return kKnown;
}

std::string boundAtLeast(const FormulaValue& value, Binding binding) {
    return value.binding < binding ? "(" + value.text + ")" : value.text;
}

FormulaValue asCNumber(const FormulaValue& value) {
    return convertedValue(value, std::max(value.kind, ValueKind::Whole));
}

} // namespace

FormulaValue constantValue(double number, ValueKind kind) {
    if (kind == ValueKind::Truth) {
        return {number != 0 ? "0 == 0" : "0 != 0", kind, Binding::Comparison, number != 0 ? 1 : 0};
    }
    if (kind == ValueKind::Whole && !(std::abs(number) <= std::numeric_limits<int>::max())) {
        throw InputError("a whole number passes 32 bits, or is divided by zero");
    }
    // A real keeps its point, or a product of several could wrap round.
    std::string text = fmt::format("{}", number == 0 ? 0 : number);
    text += kind == ValueKind::Real && text.find_first_of(".e") == std::string::npos ? ".0" : "";
    return {text, kind, number < 0 ? Binding::Sign : Binding::Atom, number};
}

FormulaValue literalValue(std::string_view word) {
    const bool isOctal = word.size() > 1 && word[0] == '0';
    const bool isWhole = word.find_first_not_of("0123456789") == std::string::npos;
    const std::optional<double> number =
        parseNumber<double>(word.substr(0, word.find_last_not_of("fF") + 1));
    if (!number || (isWhole && isOctal)) {
        throw InputError(fmt::format("the number {} cannot be imported", inQuotes(word)));
    }
    return constantValue(*number, isWhole ? ValueKind::Whole : ValueKind::Real);
}

FormulaValue convertedValue(const FormulaValue& value, ValueKind kind) {
    if (value.kind == kind) {
        return value;
    }
    if (value.constant) {
        return constantValue(
            kind == ValueKind::Whole ? std::trunc(*value.constant) : *value.constant, kind);
    }
    if (kind == ValueKind::Truth) {
        return {boundAtLeast(value, Binding::Sum) + " != 0", kind, Binding::Comparison};
    }
    return value.kind == ValueKind::Whole ? FormulaValue{value.text, kind, value.binding}
                                          : FormulaValue{"int(" + value.text + ")", kind};
}

FormulaValue unaryValue(std::string_view symbol, const FormulaValue& operand) {
    if (symbol == "!") {
        const FormulaValue truth = convertedValue(operand, ValueKind::Truth);
        return truth.constant ? constantValue(1 - *truth.constant, truth.kind)
                              : FormulaValue{"not (" + truth.text + ")", truth.kind, Binding::Not};
    }
    FormulaValue number = asCNumber(operand);
    if (symbol == "+") {
        return number;
    }
    return number.constant ? constantValue(-*number.constant, number.kind)
                           : FormulaValue{"-" + boundAtLeast(number, Binding::Atom), number.kind,
                                          Binding::Sign};
}

FormulaValue binaryValue(std::string_view symbol, const FormulaValue& left,
                         const FormulaValue& right, ModelDraft& draft) {
    const COperator& known = *std::ranges::find(kCOperators, symbol, &COperator::symbol);
    const bool isLogical = known.binding <= Binding::And;
    const FormulaValue p = isLogical ? convertedValue(left, ValueKind::Truth) : asCNumber(left);
    const FormulaValue q = isLogical ? convertedValue(right, ValueKind::Truth) : asCNumber(right);
    const ValueKind wider = std::max(p.kind, q.kind);
    const ValueKind kind = known.binding <= Binding::Comparison ? ValueKind::Truth : wider;
    if (p.constant && q.constant && wider != ValueKind::Real) {
        return constantValue(known.fold(*p.constant, *q.constant), kind);
    }
    if (symbol == "%") {
        return convertedValue({draft.call("fmod", {p.text, q.text})}, kind);
    }
    if (isLogical) {
        symbol = symbol == "||" ? "or" : "and";
    }
    const auto tighter = static_cast<Binding>(static_cast<int>(known.binding) + 1);
    const std::string text =
        fmt::format("{} {} {}", boundAtLeast(p, known.binding), symbol, boundAtLeast(q, tighter));
    return convertedValue({text, symbol == "/" ? ValueKind::Real : kind, known.binding}, kind);
}

FormulaValue chosenValue(const FormulaValue& condition, const FormulaValue& yes,
                         const FormulaValue& no) {
    const FormulaValue truth = convertedValue(condition, ValueKind::Truth);
    const ValueKind kind = std::max(yes.kind, no.kind);
    if (truth.constant) {
        return convertedValue(*truth.constant != 0 ? yes : no, kind);
    }
    return {fmt::format("if {} then {} else {}", boundAtLeast(truth, Binding::Or),
                        boundAtLeast(convertedValue(yes, kind), Binding::Or),
                        convertedValue(no, kind).text),
            kind, Binding::Choice};
}

FormulaValue calledValue(std::string_view function, const std::vector<FormulaValue>& arguments,
                         ModelDraft& draft) {
    std::string_view name = function;
    for (const std::string_view rough : {"native_", "half_"}) {
        name.remove_prefix(name.starts_with(rough) ? rough.size() : 0);
    }
    const auto known = std::ranges::find(cFunctions(), name, &CFunction::name);
    if (known == cFunctions().end()) {
        throw InputError(fmt::format("the function {} cannot be imported", inQuotes(function)));
    }
    if (arguments.size() != known->arity) {
        throw InputError(fmt::format("{} takes {}", function,
                                     formatCount(static_cast<Index>(known->arity), "argument")));
    }
    if (name == "select") {
        return chosenValue(arguments[2], arguments[1], arguments[0]);
    }
    if (std::ranges::count(kCOperators, known->here, &COperator::symbol) > 0) {
        return binaryValue(known->here, arguments[0], arguments[1], draft);
    }
    std::vector<std::string> texts;
    bool isWhole = name == "abs" || name == "min" || name == "max" || name == "clamp";
    for (const FormulaValue& argument : arguments) {
        texts.push_back(asCNumber(argument).text);
        isWhole = isWhole && argument.kind != ValueKind::Real;
    }
    // The language multiplies out a whole exponent.
    constexpr double kMostFactors = 64;
    if (const std::optional<double> exponent = arguments.back().constant;
        known->here == "power" && exponent && std::abs(*exponent) <= kMostFactors) {
        return {draft.call("pow", {texts[0], fmt::format("{}", *exponent)})};
    }
    return {draft.call(std::string(known->here.empty() ? name : known->here), texts),
            isWhole ? ValueKind::Whole : ValueKind::Real};
}

} // namespace tessera::ready
