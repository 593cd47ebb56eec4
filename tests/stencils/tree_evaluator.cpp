#include "stencils/tree_evaluator.h"

#include "base/text.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace tessera::test {

using stencil::Expression;
using stencil::Statement;

template <class Make> TreeEvaluator::Grid TreeEvaluator::each(const Make& make) const {
    Grid grid;
    for (long at = 0; at < size_[0] * size_[1] * size_[2]; ++at) {
        grid.push_back(
            make(Cell{at % size_[0], at / size_[0] % size_[1], at / size_[0] / size_[1]}, at));
    }
    return grid;
}

TreeEvaluator::TreeEvaluator(const SourceText& source) : declarations_(stencil::parse(source)) {
    for (const stencil::Declaration& declared : declarations_) {
        const std::string& name = declared.name.text;
        if (declared.keyword.text == "grid") {
            for (const Expression& side : declared.values) {
                size_.at(axes_++) = constant(side, {});
            }
            for (int axis = 0; axis < axes_; ++axis) {
                globals_[{"xyz"[axis]}] =
                    each([&](Cell cell, long) { return Number{.whole = cell.at(axis)}; });
            }
            globals_["step"] = each([](Cell, long) { return Number{}; });
        } else if (declared.keyword.text == "edges") {
            std::ranges::transform(declared.words, edges_.begin(), &Token::text);
        } else if (declared.keyword.text == "function") {
            functions_[name] = &declared;
        } else if (declared.keyword.text == "param") {
            globals_[name] = evaluate(declared.values[0], globals_);
        } else if (declared.keyword.text == "field") {
            types_[name] = declared.words[0].text;
            const Grid values = evaluate(declared.values[0], globals_);
            globals_[name] = each([&](Cell, long at) { return stored(name, values[at]); });
        }
    }
}

std::vector<double> TreeEvaluator::cellsOf(const std::string& field) const {
    std::vector<double> cells(globals_.at(field).size());
    std::ranges::transform(globals_.at(field), cells.begin(), &Number::asReal);
    return cells;
}

TreeEvaluator::Number TreeEvaluator::as(Number::Type type, Number number) {
    if (type == Number::Type::F32) {
        number.real = number.type <= Number::Type::Whole ? static_cast<float>(number.whole)
                                                         : static_cast<float>(number.real);
    } else if (type > Number::Type::Whole) {
        number.real = number.asReal();
    }
    number.type = type;
    return number;
}

TreeEvaluator::Number TreeEvaluator::stored(const std::string& field, Number value) const {
    const std::string& type = types_.at(field);
    if (type[0] == 'f') {
        return as(type == "f32" ? Number::Type::F32 : Number::Type::F64, value);
    }
    const long low = type == "u8" ? value.whole & 255 : static_cast<int>(value.whole);
    return {Number::Type::Whole, type == "i64" ? value.whole : low, 0, value.faulty};
}

TreeEvaluator::Number TreeEvaluator::arithmetic(const std::string& name, Number a, Number b) {
    using enum Number::Type;
    const Number::Type type = std::max({a.type, b.type, name == "/" ? Loose : Whole});
    const bool faulty = a.faulty || b.faulty;
    a = as(type, a);
    b = as(type, b);
    const bool less = type == Whole ? a.whole < b.whole : a.real < b.real;
    const bool more = type == Whole ? a.whole > b.whole : a.real > b.real;
    const std::map<std::string, bool> comparisons{
        {"<", less},   {">=", !less},          {">", more},
        {"<=", !more}, {"==", !less && !more}, {"!=", less || more}};
    if (comparisons.contains(name)) {
        return {Truth, comparisons.at(name) ? 1 : 0, 0, faulty};
    }
    if (name == "min" || name == "max") {
        const Number chosen = (name == "min" ? more : less) ? b : a;
        return {type, chosen.whole, chosen.real, faulty};
    }
    if (type != Whole) {
        // A double has enough bits for these to be rounded twice.
        const std::map<std::string, double> results{{"+", a.real + b.real},
                                                    {"-", a.real - b.real},
                                                    {"*", a.real * b.real},
                                                    {"/", a.real / b.real}};
        return as(type, {Loose, 0, results.at(name), faulty});
    }
    const auto x = static_cast<unsigned long>(a.whole);
    const auto y = static_cast<unsigned long>(b.whole);
    const auto down = static_cast<unsigned long>(
        std::lround(std::floor(static_cast<long double>(a.whole) / (y == 0 ? 1 : b.whole))));
    const std::map<std::string, unsigned long> results{
        {"+", x + y}, {"-", x - y}, {"*", x * y}, {"div", down}, {"mod", x - down * y}};
    return {Whole, static_cast<long>(results.at(name)), 0, faulty || (name.size() > 1 && y == 0)};
}

TreeEvaluator::Number TreeEvaluator::function(const std::string& name,
                                              const std::vector<Number>& arguments) {
    using enum Number::Type;
    Number a = arguments.front();
    const auto taken = [&](Number chosen) {
        chosen.faulty = chosen.faulty || a.faulty;
        return chosen;
    };
    if (name == "if") {
        return taken(
            as(std::max(arguments[1].type, arguments[2].type), arguments[a.whole != 0 ? 1 : 2]));
    }
    if (name == "and" || name == "or") {
        return (a.whole != 0) == (name == "and") ? taken(arguments[1]) : a;
    }
    if (name == "clamp") {
        return arithmetic("min", arithmetic("max", a, arguments[1]), arguments[2]);
    }
    if (name == "^") {
        return arithmetic("*", a, a);
    }
    if (arguments.size() == 2) {
        return arithmetic(name, a, arguments[1]);
    }
    const bool fits = std::abs(a.real) < 0x1p63;
    const std::map<std::string, Number> results{
        {"not", {Truth, 1 - a.whole % 2}},
        {"unary -", {a.type, -a.whole, -a.real}},
        {"abs", {a.type, std::abs(a.whole), std::abs(a.real)}},
        {"floor", {a.type, a.whole, std::floor(a.real)}},
        {"sqrt", as(std::max(a.type, Loose), {Loose, 0, std::sqrt(a.asReal())})},
        {"f32", as(F32, a)},
        {"f64", as(F64, a)},
        {"int", a.type <= Whole ? as(Whole, a)
                                : Number{Whole, static_cast<long>(fits ? a.real : 0), 0, !fits}}};
    return taken(results.at(name));
}

/// The values are stored, as in a field, and then read past the edges.
TreeEvaluator::Grid TreeEvaluator::shifted(const Grid& values, const Cell& offset) const {
    return each([&](Cell cell, long) {
        for (int axis = 0; axis < axes_; ++axis) {
            long& at = cell.at(axis);
            const long size = size_.at(axis);
            for (at += offset.at(axis); at < 0 || at >= size;) {
                if (edges_.at(axis) == "plane") {
                    return Number{values[0].type};
                }
                const long mirrored = at < 0 ? -1 - at : 2 * size - 1 - at;
                at = edges_.at(axis) == "noflux" ? mirrored : (at % size + size) % size;
            }
        }
        return values[(cell[2] * size_[1] + cell[1]) * size_[0] + cell[0]];
    });
}

TreeEvaluator::Grid TreeEvaluator::combined(const std::string& name,
                                            const std::vector<Grid>& arguments) const {
    return each([&](Cell, long at) {
        std::vector<Number> here(arguments.size());
        std::ranges::transform(arguments, here.begin(), [&](const Grid& grid) { return grid[at]; });
        return function(name, here);
    });
}

long TreeEvaluator::constant(const Expression& expression, const Scope& scope) const {
    return evaluate(expression, scope).front().whole;
}

TreeEvaluator::Grid TreeEvaluator::evaluate(const Expression& expression,
                                            const Scope& scope) const {
    const std::string& text = expression.token.text;
    if (expression.kind == Expression::Kind::Number) {
        const auto whole = parseNumber<long>(text);
        return each([&](Cell, long) {
            return whole ? Number{.whole = *whole}
                         : Number{Number::Type::Loose, 0, parseNumber<double>(text).value()};
        });
    }
    if (expression.kind == Expression::Kind::Shift) {
        Cell offset{};
        for (int axis = 0; axis < axes_; ++axis) {
            offset.at(axis) = constant(expression.operands[axis + 1], scope);
        }
        return shifted(evaluate(expression.operands[0], scope), offset);
    }
    return expression.kind == Expression::Kind::Name ? scope.at(text) : called(expression, scope);
}

TreeEvaluator::Grid TreeEvaluator::called(const Expression& call, const Scope& scope) const {
    const std::string& name = call.token.text;
    if (const Expression& loop = call.operands[0]; loop.kind == Expression::Kind::Loop) {
        Scope inner = scope;
        Grid total;
        for (long turn = constant(loop.operands[0], scope);
             turn <= constant(loop.operands[1], scope); ++turn) {
            inner[loop.token.text] = each([&](Cell, long) { return Number{.whole = turn}; });
            const Grid term = evaluate(loop.operands[2], inner);
            total = total.empty() ? term : combined(name == "sum" ? "+" : name, {total, term});
        }
        return total;
    }
    std::vector<Grid> arguments(call.operands.size());
    std::ranges::transform(call.operands, arguments.begin(),
                           [&](const Expression& operand) { return evaluate(operand, scope); });
    if (const auto defined = functions_.find(name); defined != functions_.end()) {
        Scope inner = globals_;
        for (std::size_t at = 0; at < arguments.size(); ++at) {
            inner[defined->second->words[at].text] = arguments[at];
        }
        return evaluate(defined->second->values[0], inner);
    }
    const auto beside = [&](int axis, long distance) {
        Cell offset{};
        offset.at(axis) = distance;
        return shifted(arguments[0], offset);
    };
    const auto everywhere = [&](long whole) {
        return each([&](Cell, long) { return Number{.whole = whole}; });
    };
    if (name == "ddx") {
        return combined("/", {combined("-", {beside(0, 1), beside(0, -1)}), everywhere(2)});
    }
    if (name != "laplacian") {
        return combined(name, arguments);
    }
    Grid around = combined("+", {beside(0, -1), beside(0, 1)});
    for (int axis = 1; axis < axes_; ++axis) {
        around = combined("+", {combined("+", {around, beside(axis, -1)}), beside(axis, 1)});
    }
    return combined("-", {around, combined("*", {everywhere(2L * axes_), arguments[0]})});
}

void TreeEvaluator::carryOut(const std::vector<Statement>& body, Scope scope, const Grid& guard,
                             Scope& next) const {
    for (const Statement& statement : body) {
        const std::string& name = statement.name.text;
        const Grid value = evaluate(statement.value, scope);
        if (statement.kind == Statement::Kind::Let) {
            scope[name] = value;
        } else if (statement.kind == Statement::Kind::If) {
            carryOut(statement.body, scope, combined("and", {guard, value}), next);
            carryOut(statement.otherwise, scope, combined("and", {guard, combined("not", {value})}),
                     next);
        } else {
            next[name] =
                combined("if", {guard, each([&](Cell, long at) { return stored(name, value[at]); }),
                                next[name]});
        }
    }
}

void TreeEvaluator::step() {
    ++steps_;
    globals_["step"] = each([&](Cell, long) { return Number{.whole = steps_}; });
    for (const stencil::Declaration& block : declarations_) {
        if (block.keyword.text != "step") {
            continue;
        }
        const Grid applies = each([&](Cell cell, long) {
            const char* colour = (cell[0] + cell[1] + cell[2]) % 2 == 0 ? "red" : "black";
            bool inside = block.words.empty() || block.words[0].text == colour;
            for (std::size_t axis = 0; axis < block.ranges.size(); ++axis) {
                inside = inside && cell.at(axis) >= constant(block.ranges[axis].first, {}) &&
                         cell.at(axis) <= constant(block.ranges[axis].last, {});
            }
            return Number{Number::Type::Truth, inside ? 1 : 0};
        });
        Scope next = globals_;
        carryOut(block.body, globals_, applies, next);
        globals_ = std::move(next);
        for (const auto& [name, type] : types_) {
            if (std::ranges::any_of(globals_[name], &Number::faulty)) {
                throw Fault{};
            }
        }
    }
}

} // namespace tessera::test
