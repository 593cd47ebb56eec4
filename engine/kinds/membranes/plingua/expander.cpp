// Runs a program's modules and ranges.

#include "kinds/membranes/plingua/reader.h"
#include "kinds/membranes/plingua/system_draft.h"

#include <fmt/format.h>

namespace tessera::membrane {
namespace {

using syntax::Statement;

/// Statements run and objects named, together.
constexpr Index kEffortLimit = 8 * kSystemLimit;

class Expander {
public:
    explicit Expander(const syntax::Program& program)
        : program_(program), draft_(program.isTissue) {}

    System run() && {
        const syntax::Spot top{&program_.sources.front()};
        call({.spot = top, .name = "main"}, {});
        try {
            return std::move(draft_).finish(top);
        } catch (const CountOverflow&) {
            top.fail("a count at the start passes its limit of 2^63 - 1");
        }
    }

private:
    void spend(Total effort, const Statement& statement) {
        if (spent_ += effort; spent_ + draft_.effort() > kEffortLimit) {
            statement.spot.fail(fmt::format("the expanded program passes its limit of {} "
                                            "statements and objects",
                                            formatCount(kEffortLimit)));
        }
    }

    Index valueIn(const Statement& statement, const syntax::Expression& expression,
                  const Scope& scope) {
        spend(std::ssize(expression) * (1 + std::ssize(scope.variables) / 16) / 8, statement);
        return scope.valueOf(expression);
    }

    void call(const Statement& statement, const Scope& caller) {
        const auto found = program_.modules.find(statement.name);
        if (found == program_.modules.end()) {
            std::vector<std::string> names;
            names.reserve(program_.modules.size());
            for (const auto& [name, module] : program_.modules) {
                names.push_back(name);
            }
            statement.spot.fail("there is no module " + statement.name +
                                suggestionFor(statement.name, names));
        }
        const auto& [parameters, body] = found->second;
        if (parameters.size() != statement.arguments.size()) {
            statement.spot.fail(fmt::format("{} takes {}, not {}", statement.name,
                                            formatCount(std::ssize(parameters), "argument"),
                                            statement.arguments.size()));
        }
        Scope scope;
        for (std::size_t index = 0; index < parameters.size(); ++index) {
            scope.variables.emplace_back(parameters[index],
                                         valueIn(statement, statement.arguments[index], caller));
        }
        spend(std::ssize(parameters), statement);
        execute(body, scope);
    }

    /// For each value of the first so many ranges.
    void repeat(const Statement& statement, std::size_t ranges, Scope& scope) {
        if (ranges == 0) {
            const bool passes = std::ranges::none_of(statement.ranges, [&](const auto& filter) {
                return filter.variable.empty() && valueIn(statement, filter.low, scope) ==
                                                      valueIn(statement, filter.high, scope);
            });
            return passes ? execute(statement, scope) : void();
        }
        const syntax::Range& range = statement.ranges[ranges - 1];
        if (range.variable.empty()) {
            return repeat(statement, ranges - 1, scope);
        }
        const Total low = valueIn(statement, range.low, scope);
        const Total high = valueIn(statement, range.high, scope);
        spend(std::max<Total>(0, high - low + 1), statement);
        const std::size_t outside = scope.variables.size();
        for (Total value = low; value <= high; ++value) {
            scope.variables.emplace_back(range.variable, static_cast<Index>(value));
            repeat(statement, ranges - 1, scope);
            scope.variables.resize(outside);
        }
    }

    void execute(const Statement& statement, Scope& scope) try {
        spend(1, statement);
        switch (statement.kind) {
        case Statement::Kind::Block:
            if (++depth_ > syntax::kNestingLimit) {
                statement.spot.fail(fmt::format("calls and blocks nest past their limit of {}",
                                                syntax::kNestingLimit));
            }
            spend(std::ssize(statement.body), statement);
            for (const Statement& inner : statement.body) {
                repeat(inner, inner.ranges.size(), scope);
            }
            --depth_;
            return;
        case Statement::Kind::Call:
            return call(statement, scope);
        case Statement::Kind::Let:
            return scope.set(statement.name, valueIn(statement, statement.arguments[0], scope));
        case Statement::Kind::Structure:
            return draft_.addStructure(statement, scope);
        case Statement::Kind::Contents:
            return draft_.addContents(statement, scope);
        default:
            return draft_.addRule(statement, scope);
        }
    } catch (const CountOverflow&) {
        statement.spot.fail("a count passes its limit of 2^63 - 1");
    }

    const syntax::Program& program_;
    SystemDraft draft_;
    Total spent_ = 0;
    int depth_ = 0;
};

} // namespace

System expand(const syntax::Program& program) {
    return Expander(program).run();
}

} // namespace tessera::membrane
