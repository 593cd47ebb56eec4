#include "kinds/membranes/plingua/scope.h"

#include <fmt/format.h>

#include <ranges>

namespace tessera::membrane {
namespace {

using syntax::Operation;

Total calculated(const Operation& operation, Total left, Total right) {
    switch (operation.kind) {
    case Operation::Kind::Add:
        return left + right;
    case Operation::Kind::Subtract:
        return left - right;
    case Operation::Kind::Multiply:
        return left * right;
    default:
        if (right == 0) {
            operation.spot.fail("this divides by zero");
        }
        if (operation.kind == Operation::Kind::Divide && left % right != 0) {
            operation.spot.fail(
                fmt::format("{} / {} is not whole, and dialects differ on that", left, right));
        }
        return operation.kind == Operation::Kind::Divide ? left / right : left % right;
    }
}

Index lookUp(const Scope& scope, const Operation& variable) {
    for (const auto& [name, value] : std::views::reverse(scope.variables)) {
        if (name == variable.variable) {
            return value;
        }
    }
    std::vector<std::string> names;
    names.reserve(scope.variables.size());
    for (const auto& [name, value] : scope.variables) {
        names.emplace_back(name);
    }
    const std::string suggestion =
        variable.variable.size() > 1 ? suggestionFor(variable.variable, names) : "";
    variable.spot.fail(
        fmt::format("{} has no value here{}", variable.variable,
                    suggestion.empty() ? " (a range sees the ranges to its right)" : suggestion));
}

} // namespace

Index Scope::valueOf(const syntax::Expression& expression) const {
    std::vector<Index> stack;
    for (const Operation& operation : expression) {
        if (operation.kind == Operation::Kind::Number) {
            stack.push_back(operation.number);
        } else if (operation.kind == Operation::Kind::Variable) {
            stack.push_back(lookUp(*this, operation));
        } else {
            const Total result = calculated(operation, stack.end()[-2], stack.back());
            if (result > kCountLimit || result < -kCountLimit) {
                operation.spot.fail("the result passes the limit of 2^63 - 1");
            }
            stack.pop_back();
            stack.back() = static_cast<Index>(result);
        }
    }
    return stack.back();
}

void Scope::set(std::string_view name, Index value) {
    for (auto& variable : std::views::reverse(variables)) {
        if (variable.first == name) {
            variable.second = value;
            return;
        }
    }
    variables.emplace_back(name, value);
}

} // namespace tessera::membrane
