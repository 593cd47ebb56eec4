#include "kinds/stencils/compiler/expressions.h"

#include "kinds/stencils/compiler/loop_sums.h"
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

bool gathers(std::string_view name) {
    return name == "sum" || name == "product" || name == "min" || name == "max";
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
    if ((turns_ += std::max<Index>(0, end - begin + 1)) > kTurnLimit) {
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
    mayReduce_ = true;
    Term term = value(expression);
    mayReduce_ = false;
    for (const NodeId id : program_.graph.neededBy({&term.id, 1})) {
        if (const Op op = program_.graph[id].op; op == Op::Read || op == Op::Coordinate) {
            source_.fail(expression.token.place,
                         "this differs from cell to cell: use sum, product, min or max");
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
    const Term term = constant(expression);
    const Node node =
        soundConstant(term.overflow ? arithmetic_.converted(term, Type::Integer) : term);
    if (node.type != Type::Integer || node.number < least || node.number > most) {
        source_.fail(
            expression.token.place,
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

void Expressions::requireWithin(const Shape& shape, std::span<const NodeId> roots,
                                Place place) const {
    const std::vector<NodeId> needed = program_.graph.neededBy(roots);
    if (program_.graph.costOf(needed) > kOperationLimit) {
        source_.fail(place, fmt::format("this passes the limit of {} operations for a cell",
                                        formatCount(kOperationLimit)));
    }
    for (const NodeId id : needed) {
        const Node& node = program_.graph[id];
        for (int axis = 0; axis < kAxes && node.op == Op::Read; ++axis) {
            const Field& field = program_.fieldOf(node.number);
            if (std::abs(node.offset.at(axis)) > kOffsetLimit) {
                source_.fail(place, fmt::format("this reads {} past the limit of {} cells away",
                                                field.name, kOffsetLimit));
            }
            if (field.shape.has.at(axis) && !shape.has.at(axis)) {
                source_.fail(place,
                             fmt::format("{} varies along {}, which the field written here lacks",
                                         field.name, "xyz"[axis]));
            }
        }
    }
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
    functions.insert(functions.end(), {"sum", "product"});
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
        throw InputError("a loop can only be the one argument of sum, product, min or max");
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
    if (meaning->isReport && !mayReduce_) {
        throw InputError(name.text + " is a report, which a cell cannot read");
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
        if (operands.size() != 1) {
            throw InputError(name + " takes one index");
        }
        const Index first = *meaning->firstElement;
        return meaning
            ->terms[wholeConstant(operands[0], first, first + std::ssize(meaning->terms) - 1) -
                    first];
    }
    if (meaning == nullptr && gathers(name) && operands.size() == 1) {
        return operands[0].kind == Expression::Kind::Loop ? gathered(call.token, operands[0])
                                                          : reduced(call.token, operands[0]);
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
    const std::string step = name.text == "sum" ? "+" : (name.text == "product" ? "*" : name.text);
    Term result = terms.front();
    for (const Term& term : std::span(terms).subspan(1)) {
        result = arithmetic_.call(step, {result, term}, name.place).value();
    }
    return result;
}

Term Expressions::reduced(const Token& name, const Expression& expression) {
    constexpr std::size_t kMostReductions = 64;
    if (!std::exchange(mayReduce_, false)) {
        throw InputError(name.text + " over the grid belongs in a report, outside any other");
    }
    const Term given = value(expression);
    const Type type = arithmetic_.typeOfTerm(given) < Type::F32 ? Type::Integer : Type::F64;
    const Term term = arithmetic_.converted(given, type);
    mayReduce_ = true;
    if (program_.reductions.size() == kMostReductions) {
        throw InputError(
            fmt::format("a model's reports pass the limit of {} reductions", kMostReductions));
    }
    using enum ReductionKind;
    const std::map<std::string, ReductionKind> kinds{
        {"sum", Sum}, {"min", Least}, {"max", Most}, {"product", Product}};
    Reduction reduction{kinds.at(name.text), shapeOf(program_, {&term.id, 1}, false), term.id,
                        term.fault};
    const std::vector<NodeId> roots = withSumsAsLoops(program_.graph, reduction.roots());
    reduction.term = roots.front();
    reduction.fault = term.fault ? FaultNode(roots.back()) : std::nullopt;
    requireWithin(reduction.shape, reduction.roots(), expression.token.place);
    const auto outcome = [&, number = std::ssize(program_.reductions)](Op op, Type as) {
        return program_.graph.leaf(op, as, number);
    };
    program_.reductions.push_back(reduction);
    Term result = reduction.kind == Product && type == Type::Integer
                      ? arithmetic_.wholeProduct(outcome(Op::Reduced, type),
                                                 outcome(Op::Reduced, Type::F64), name.place)
                      : Term{outcome(Op::Reduced, type), type == Type::F64};
    result.fault = term.fault ? outcome(Op::ReducedFault, Type::Integer) : FaultNode();
    return result;
}

} // namespace tessera::stencil
