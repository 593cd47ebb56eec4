#include "stencils/expressions.h"

#include "core/text.h"

#include <fmt/format.h>

#include <cmath>
#include <utility>

namespace tessera::stencil {
namespace {

/// Of functions and expressions together. It keeps the stack small.
constexpr int kDeepestEvaluation = 1500;
constexpr Index kCounterLimit = 1'000'000;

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
    for (Index index = begin; index <= end; ++index) {
        inScope([&] {
            bind(counter, at(counter.place, [&] { return arithmetic_.whole(index); }));
            body();
        });
    }
}

Term Expressions::value(const Expression& expression) {
    if (++depth_ > kDeepestEvaluation) {
        source_.fail(expression.token.place,
                     "functions and expressions are nested too deeply here");
    }
    const Term term = at(expression.token.place, [&] { return evaluate(expression); });
    --depth_;
    return term;
}

Term Expressions::reportValue(const Expression& expression) {
    mayReduce_ = true;
    const Term term = value(expression);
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
    const Term term = value(expression);
    if (program_.graph[term.id].op != Op::Constant) {
        source_.fail(expression.token.place,
                     "this must be a constant: it cannot depend on parameters, fields or the cell");
    }
    return term;
}

Index Expressions::wholeConstant(const Expression& expression, Index least, Index most) {
    const NodeId id = constant(expression).id;
    const Node& node = program_.graph[id];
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
    const NodeId id = arithmetic_.converted(constant(expression), Type::F64).id;
    const double number = program_.graph[id].constant().real;
    if (!std::isfinite(number)) {
        source_.fail(expression.token.place, "this is not a finite number");
    }
    return number;
}

void Expressions::requireWithin(const Shape& shape, std::span<const NodeId> roots,
                                Place place) const {
    const std::vector<NodeId> needed = program_.graph.neededBy(roots);
    if (needed.size() > kOperationLimit) {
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
    const Term term = value(expression.operands.front());
    return {program_.graph.shifted(term.id, offset), term.firm};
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
        return operands[0].kind == Expression::Kind::Loop ? gathered(name, operands[0])
                                                          : reduced(name, operands[0]);
    }
    Arithmetic::Terms arguments(operands.size());
    std::ranges::transform(operands, arguments.begin(),
                           [&](const Expression& each) { return value(each); });
    if (meaning != nullptr && meaning->function != nullptr) {
        return inlined(*meaning->function, arguments);
    }
    if (const std::optional<Term> result = arithmetic_.call(name, arguments)) {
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
    auto outer = std::exchange(locals_, {});
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        bind(function.words[index], arguments[index]);
    }
    const Term result = value(function.values.front());
    locals_ = std::move(outer);
    return result;
}

Term Expressions::conditional(const Expression& call) {
    const Term condition = value(call.operands[0]);
    arithmetic_.requireTruth(condition);
    // A constant condition may guard an index, or end a recursion.
    if (const Node known = program_.graph[condition.id]; known.op == Op::Constant) {
        return value(call.operands[known.number != 0 ? 1 : 2]);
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
        if (program_.graph[condition.id].number != 0) {
            collect(operands[1], terms);
        }
    } else {
        terms.push_back(value(expression));
    }
}

Term Expressions::gathered(const std::string& name, const Expression& loops) {
    Arithmetic::Terms terms;
    collect(loops, terms);
    if (terms.empty()) {
        throw InputError(name + " has no terms");
    }
    const std::string step = name == "sum" ? "+" : (name == "product" ? "*" : name);
    Term result = terms.front();
    for (const Term term : std::span(terms).subspan(1)) {
        result = arithmetic_.call(step, {result, term}).value_or(result);
    }
    return result;
}

Shape Expressions::shapeVisitedBy(NodeId id) const {
    Shape shape;
    const auto include = [&](const Shape& other, int axis) {
        if (other.has.at(axis)) {
            shape.size.at(axis) = std::min(
                other.size.at(axis),
                std::exchange(shape.has.at(axis), true) ? shape.size.at(axis) : kCoordinateLimit);
        }
    };
    std::array<bool, kAxes> mentioned{};
    for (const NodeId needed : program_.graph.neededBy({&id, 1})) {
        const Node& node = program_.graph[needed];
        for (int axis = 0; axis < kAxes; ++axis) {
            include(node.op == Op::Read ? program_.fieldOf(node.number).shape : Shape{}, axis);
            mentioned.at(axis) |= node.op == Op::Coordinate && node.number == axis;
        }
    }
    const bool readsNothing = shape == Shape{};
    for (int axis = 0; axis < kAxes; ++axis) {
        include(!shape.has.at(axis) && (readsNothing || mentioned.at(axis)) ? program_.grid
                                                                            : Shape{},
                axis);
    }
    return shape;
}

Term Expressions::reduced(const std::string& name, const Expression& expression) {
    if (!std::exchange(mayReduce_, false)) {
        throw InputError(name + " over the grid belongs in a report, outside any other");
    }
    Arithmetic& math = arithmetic_;
    const Term term = math.converted(value(expression), Type::F64);
    mayReduce_ = true;
    const Shape shape = shapeVisitedBy(term.id);
    requireWithin(shape, {&term.id, 1}, expression.token.place);
    const auto over = [&](Reduction::Kind kind, Term each) {
        constexpr std::size_t kMostReductions = 64;
        if (program_.reductions.size() == kMostReductions) {
            throw InputError(
                fmt::format("a model's reports pass the limit of {} reductions", kMostReductions));
        }
        program_.reductions.push_back({kind, shape, math.converted(each, Type::F64).id});
        return Term{
            program_.graph.leaf(Op::Reduced, Type::F64, std::ssize(program_.reductions) - 1), true};
    };
    if (name != "product") {
        return over(name == "sum"
                        ? Reduction::Kind::Sum
                        : (name == "min" ? Reduction::Kind::Least : Reduction::Kind::Most),
                    term);
    }
    // A sum of logarithms does not depend on the order, as a product would.
    const auto apply = [&](std::string_view function, const Arithmetic::Terms& arguments) {
        return math.call(function, arguments).value_or(term);
    };
    const Term zero = math.whole(0);
    const Term size = apply("abs", {term});
    const Term logarithms = over(
        Reduction::Kind::Sum, math.choose(apply("==", {size, zero}), zero, apply("log", {size})));
    const Term magnitude = apply("exp", {logarithms});
    const Term odd =
        apply("mod", {over(Reduction::Kind::Sum, apply("<", {term, zero})), math.whole(2)});
    const Term product =
        math.choose(apply(">", {odd, zero}), apply("unary -", {magnitude}), magnitude);
    return math.choose(apply("==", {over(Reduction::Kind::Least, size), zero}), zero, product);
}

} // namespace tessera::stencil
