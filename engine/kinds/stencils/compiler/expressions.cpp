#include "kinds/stencils/compiler/expressions.h"

#include "kinds/stencils/compiler/shifting.h"
#include "kinds/stencils/kernels/tally.h"

#include <fmt/format.h>

#include <cmath>

namespace tessera::stencil {
namespace {

/// Of functions and expressions together. It keeps the stack small.
constexpr int kDeepestEvaluation = 1500;
constexpr Index kCounterLimit = 1'000'000;
/// Of all loops together.
constexpr Index kTurnLimit = 500'000;

constexpr std::array kFourierNames{"convolve", "spectral", "inverse_laplacian"};

bool gathers(std::string_view name) {
    return name == "sum" || name == "mean" || name == "product" || name == "min" || name == "max";
}

} // namespace

void Expressions::define(const Token& name, Meaning meaning) {
    if (globals_.contains(name.text)) {
        source_.fail(name.place, name.text + " is already defined");
    }
    globals_[name.text] = std::move(meaning);
}

void Expressions::inScope(const std::function<void()>& body) {
    const std::size_t count = locals_.size();
    body();
    locals_.resize(count);
}

void Expressions::forEach(const Token& counter, const Expression& first, const Expression& last,
                          const std::function<void()>& body) {
    const Index begin = wholeConstant(first, -kCounterLimit, kCounterLimit);
    const Index end = wholeConstant(last, -kCounterLimit, kCounterLimit);
    turns_ += std::max<Index>(0, end - begin + 1);
    if (turns_ > kTurnLimit) {
        source_.fail(counter.place, fmt::format("the model's loops pass the limit of {} turns",
                                                formatCount(kTurnLimit)));
    }
    for (Index index = begin; index <= end; ++index) {
        inScope([&] {
            bind(counter, at(counter.place, [&] { return arithmetic_.whole(index); }));
            body();
        });
    }
}

const Field& Expressions::fieldNamed(const Token& name) const {
    return *at(name.place, [&] { return &program_.fieldNamed(name.text); });
}

Index Expressions::componentOf(const Field& field, const std::optional<Expression>& element) {
    const Index first = field.firstElement.value_or(0);
    return field.firstComponent +
           (element ? wholeConstant(*element, first, first + field.elements - 1) - first : 0);
}

Term Expressions::present(const Field& field, Index component) {
    return {program_.graph.leaf(Op::Read, typeOf(field.storage), component),
            typeOf(field.storage) != Type::Integer};
}

Term Expressions::value(const Expression& expression) {
    if (++depth_ > kDeepestEvaluation) {
        source_.fail(expression.token.place,
                     "functions and expressions are nested too deeply here");
    }
    Term term = at(expression.token.place, [&] { return evaluate(expression); });
    --depth_;
    return term;
}

Term Expressions::reportValue(const Expression& expression) {
    Term term = value(expression);
    for (const NodeId id : program_.graph.neededBy({&term.id, 1})) {
        if (const Op op = program_.graph[id].op; op == Op::Read || op == Op::Coordinate) {
            source_.fail(expression.token.place, "this differs from cell to cell: use sum, mean, "
                                                 "product, min or max, or name a cell with at");
        }
    }
    return term;
}

Term Expressions::constant(const Expression& expression) {
    Term term = value(expression);
    if (program_.graph[term.id].op != Op::Constant) {
        source_.fail(expression.token.place,
                     "this must be a constant: it cannot depend on parameters, fields or the cell");
    }
    return term;
}

Node Expressions::soundConstant(const Term& term) const {
    if (term.fault && program_.graph[*term.fault].op == Op::Constant) {
        const Fault& fault = program_.faults[program_.graph[*term.fault].number - 1];
        source_.fail(fault.place, fault.cause);
    }
    return program_.graph[term.id];
}

Index Expressions::wholeConstant(const Expression& expression, Index least, Index most) {
    return wholeIn(constant(expression), expression.token.place, {least, most});
}

Index Expressions::wholeIn(const Term& term, Place place, const Bounds& bounds) {
    const auto [least, most] = bounds;
    const Node node =
        soundConstant(term.overflow ? arithmetic_.converted(term, Type::Integer) : term);
    if (node.type != Type::Integer || node.number < least || node.number > most) {
        source_.fail(
            place,
            fmt::format("expected a whole number from {} to {}{}", formatCount(least),
                        formatCount(most),
                        node.type == Type::Integer ? ", not " + formatCount(node.number) : ""));
    }
    return node.number;
}

double Expressions::realConstant(const Expression& expression) {
    const double number =
        soundConstant(arithmetic_.converted(constant(expression), Type::F64)).constant().real;
    if (!std::isfinite(number)) {
        source_.fail(expression.token.place, "this is not a finite number");
    }
    return number;
}

bool Expressions::hasOnlyParameters(NodeId id) const {
    return std::ranges::all_of(program_.graph.neededBy({&id, 1}), [&](NodeId each) {
        const Op op = program_.graph[each].op;
        return op <= Op::Parameter || op >= Op::Add;
    });
}

NodeId Expressions::positive(const Expression& expression, std::string_view name) {
    const Term term = arithmetic_.converted(value(expression), Type::F64);
    if (!hasOnlyParameters(term.id)) {
        source_.fail(expression.token.place,
                     fmt::format("the {} may depend only on parameters", name));
    }
    program_.positives.push_back({term.id, expression.token.place, name});
    return term.id;
}

const Expressions::Meaning* Expressions::find(const std::string& name) const {
    for (const auto* names : {&globals_, &builtIn_}) {
        if (const auto found = names->find(name); found != names->end()) {
            return &found->second;
        }
    }
    return nullptr;
}

void Expressions::unknown(const Token& name) const {
    std::vector<std::string> names;
    const auto add = [&](const auto& known) {
        for (const auto& entry : known) {
            names.push_back(entry.first);
        }
    };
    add(locals_);
    add(globals_);
    add(builtIn_);
    std::vector<std::string> functions = Arithmetic::functionNames();
    functions.insert(functions.end(), {"sum", "mean", "product"});
    functions.insert(functions.end(), kFourierNames.begin(), kFourierNames.end());
    if (std::ranges::count(functions, name.text) > 0) {
        throw InputError(name.text + " is a function, and needs its arguments in parentheses");
    }
    names.insert(names.end(), functions.begin(), functions.end());
    throw InputError("unknown name " + name.text + suggestionFor(name.text, names));
}

Term Expressions::evaluate(const Expression& expression) {
    program_.graph.spendEffort();
    switch (expression.kind) {
    case Expression::Kind::Number:
        return number(expression.token);
    case Expression::Kind::Name:
        return named(expression.token);
    case Expression::Kind::Shift:
        return shifted(expression);
    case Expression::Kind::Call:
        return called(expression);
    default:
        throw InputError("a loop can only be the one argument of sum, mean, product, min or max");
    }
}

Term Expressions::number(const Token& token) {
    if (const auto whole = parseNumber<Index>(token.text)) {
        return arithmetic_.whole(*whole);
    }
    const std::optional<double> real = parseNumber<double>(token.text);
    if (!real || (*real != 0 && !std::isnormal(*real))) {
        throw InputError(token.text + " is out of a double's range");
    }
    return arithmetic_.real(*real);
}

Term Expressions::named(const Token& name) {
    const auto local = std::ranges::find(locals_.rbegin(), locals_.rend(), name.text,
                                         &std::pair<std::string, Term>::first);
    if (local != locals_.rend()) {
        return local->second;
    }
    const Meaning* meaning = find(name.text);
    if (meaning == nullptr) {
        unknown(name);
    }
    if (meaning->function != nullptr || meaning->firstElement) {
        throw InputError(fmt::format("{0} needs parentheses, as in {0}(1)", name.text));
    }

    return meaning->terms.front();
}

Term Expressions::shifted(const Expression& expression) {
    if (std::ssize(expression.operands) != program_.dimensions + 1) {
        throw InputError(fmt::format("expected {}, one for each axis",
                                     formatCount(program_.dimensions, "offset")));
    }
    Triple offset{};
    for (int axis = 0; axis < program_.dimensions; ++axis) {
        offset.at(axis) = wholeConstant(expression.operands[axis + 1], -kOffsetLimit, kOffsetLimit);
    }
    return arithmetic_.shifted(value(expression.operands.front()), offset);
}

Term Expressions::called(const Expression& call) {
    const std::string& name = call.token.text;
    const std::vector<Expression>& operands = call.operands;
    if (name == "if") {
        return conditional(call);
    }
    const Meaning* meaning = find(name);
    if (meaning != nullptr && meaning->firstElement) {
        return indexed(*meaning, call);
    }
    if ((meaning == nullptr || meaning->function == nullptr) && gathers(name) &&
        operands.size() == 1) {
        return operands[0].kind == Expression::Kind::Loop
                   ? gathered(call.token, operands[0])
                   : reduced(call.token, value(operands[0]), operands[0].token.place);
    }
    if ((meaning == nullptr || meaning->function == nullptr) &&
        std::ranges::count(kFourierNames, name) > 0) {
        return transformed(call);
    }
    Arithmetic::Terms arguments(operands.size());
    std::ranges::transform(operands, arguments.begin(),
                           [&](const Expression& each) { return value(each); });
    if (meaning != nullptr && meaning->function != nullptr) {
        return inlined(*meaning->function, arguments);
    }
    if (const std::optional<Term> result = arithmetic_.call(name, arguments, call.token.place)) {
        return *result;
    }
    if (meaning != nullptr || gathers(name)) {
        throw InputError(gathers(name)
                             ? name + " takes one argument"
                             : name + " is not a function: a neighbour is read with brackets");
    }
    unknown(call.token);
}

Term Expressions::indexed(const Meaning& table, const Expression& call) {
    if (call.operands.size() != 1 || table.terms.empty()) {
        throw InputError(call.token.text +
                         (table.terms.empty() ? " is empty" : " takes one index"));
    }
    const Index first = table.firstElement.value_or(0);
    const Term index = value(call.operands[0]);
    if (program_.graph[index.id].op != Op::Constant) {
        return arithmetic_.entryOf(table.terms, first, index, call.token.place);
    }
    return table.terms[wholeIn(index, call.operands[0].token.place,
                               {first, first + std::ssize(table.terms) - 1}) -
                       first];
}

Term Expressions::inlined(const Declaration& function, const Arithmetic::Terms& arguments) {
    if (arguments.size() != function.words.size()) {
        throw InputError(fmt::format("{} takes {}", function.name.text,
                                     formatCount(std::ssize(function.words), "argument")));
    }
    const auto isPlainConstant = [&](const Term& term) {
        return program_.graph[term.id].op == Op::Constant && !term.fault && !term.overflow;
    };
    const bool isConstant = std::ranges::all_of(arguments, isPlainConstant);
    std::pair<const Declaration*, std::vector<NodeId>> call{&function, {}};
    for (const Term& argument : arguments) {
        call.second.push_back(2 * argument.id + (argument.firm ? 1 : 0));
    }
    if (const auto known = isConstant ? constantCalls_.find(call) : constantCalls_.end();
        known != constantCalls_.end()) {
        return known->second;
    }
    const Index sitesBefore = arithmetic_.randomSites();
    auto outer = std::exchange(locals_, {});
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        bind(function.words[index], arguments[index]);
    }
    Term result = value(function.values.front());
    locals_ = std::move(outer);
    if (isConstant && isPlainConstant(result) && arithmetic_.randomSites() == sitesBefore) {
        constantCalls_.emplace(std::move(call), result);
    }
    return result;
}

Term Expressions::conditional(const Expression& call) {
    const Term condition = value(call.operands[0]);
    arithmetic_.requireTruth(condition);
    // A constant condition may guard an index, or end a recursion.
    if (const Node known = program_.graph[condition.id]; known.op == Op::Constant) {
        Term taken = value(call.operands[known.number != 0 ? 1 : 2]);
        taken.fault = arithmetic_.firstOf(condition.fault, taken.fault);
        return taken;
    }
    const Term yes = value(call.operands[1]);
    return arithmetic_.choose(condition, yes, value(call.operands[2]));
}

void Expressions::collect(const Expression& expression, Arithmetic::Terms& terms) {
    const std::vector<Expression>& operands = expression.operands;
    if (expression.kind == Expression::Kind::Loop) {
        forEach(expression.token, operands[0], operands[1], [&] { collect(operands[2], terms); });
    } else if (expression.kind == Expression::Kind::Filter) {
        const Term condition = constant(operands[0]);
        arithmetic_.requireTruth(condition);
        if (soundConstant(condition).number != 0) {
            collect(operands[1], terms);
        }
    } else {
        terms.push_back(value(expression));
    }
}

Term Expressions::gathered(const Token& name, const Expression& loops) {
    Arithmetic::Terms terms;
    collect(loops, terms);
    if (terms.empty()) {
        throw InputError(name.text + " has no terms");
    }
    const bool isMean = name.text == "mean";
    const std::string step =
        name.text == "sum" || isMean ? "+" : (name.text == "product" ? "*" : name.text);
    Term result = terms.front();
    for (const Term& term : std::span(terms).subspan(1)) {
        result = arithmetic_.call(step, {result, term}, name.place).value();
    }
    return isMean
               ? arithmetic_.call("/", {result, arithmetic_.whole(std::ssize(terms))}, name.place)
                     .value()
               : result;
}

Term Expressions::reduced(const Token& name, const Term& given, Place place) {
    const Type type = arithmetic_.typeOfTerm(given) < Type::F32 ? Type::Integer : Type::F64;
    const Term term = arithmetic_.converted(given, type);
    using enum ReductionKind;
    const std::map<std::string, ReductionKind> kinds{
        {"sum", Sum}, {"mean", Sum}, {"min", Least}, {"max", Most}, {"product", Product}};
    const Reduction reduction{kinds.at(name.text), shapeOf(program_, {&term.id, 1}, false), term.id,
                              term.fault};
    const auto outcome = [&, number = hostValues_.add(reduction, place)](Op op, Type as) {
        return program_.graph.leaf(op, as, number);
    };

    Term result = reduction.kind == Product && type == Type::Integer
                      ? arithmetic_.wholeProduct(outcome(Op::Reduced, type),
                                                 outcome(Op::Reduced, Type::F64), name.place)
                      : Term{outcome(Op::Reduced, type), type == Type::F64};
    result.fault = term.fault ? outcome(Op::ReducedFault, Type::Integer) : FaultNode();
    if (name.text == "mean") {
        result =
            arithmetic_.call("/", {result, arithmetic_.whole(reduction.shape.cells())}, name.place)
                .value();
    }
    return result;
}

} // namespace tessera::stencil
