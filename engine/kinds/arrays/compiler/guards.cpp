#include "kinds/arrays/compiler/guards.h"

#include "kinds/arrays/compiler/interval.h"

namespace tessera::array {
namespace {

// In instructions.
constexpr double kLongLoop = 1 << 17;
constexpr double kLongLaunch = 0x1p36;
constexpr double kLongItem = 1 << 10;
constexpr double kUnbounded = 0x1p100;
/// In values handled. Past it, a kernel is simply guarded everywhere.
constexpr Index kMostEffort = Index{1} << 22;

/// What holds at one point of one call.
struct Facts {
    const Function* function;
    std::vector<Interval> values;
    std::vector<Sizes> sizes;
    bool reached = true;

    explicit Facts(const Function& called)
        : function(&called), values(called.variables.size(), Interval::just(0)),
          sizes(called.variables.size()) {}

    void join(Facts other) {
        if (!reached) {
            *this = std::move(other);
        } else if (other.reached) {
            std::ranges::transform(values, other.values, values.begin(), &Interval::either);
        }
    }
};

class Prover {
public:
    Prover(const Program& program, const Geometry& geometry)
        : program_(program), geometry_(geometry) {}

    Guards prove(Facts facts) {
        const double work = walk(facts, 0, std::ssize(facts.function->code));
        guards_.pollsAtStart =
            work > kLongItem && work * static_cast<double>(geometry_.items()) > kLongLaunch;
        guards_.everything = effort_ > kMostEffort;
        return std::move(guards_);
    }

private:
    /// Returns the most instructions that may run.
    double walk(Facts& facts, Index first, Index end) {
        const Code& code = facts.function->code;
        double work = 0;
        for (Index at = first; at < end && facts.reached && ++effort_ <= kMostEffort; ++at) {
            const Instruction& instruction = code[at];
            if (instruction.kind == Instruction::Kind::If) {
                work += branch(facts, at);
                at = instruction.number;
                at = code[at].kind == Instruction::Kind::Else ? code[at].number : at;
            } else if (instruction.opensLoop()) {
                work += loop(facts, at);
                at = instruction.number;
            } else {
                work += instruction.kind == Instruction::Kind::Call ? call(facts, instruction)
                                                                    : simple(facts, instruction);
            }
        }
        return work;
    }

    double simple(Facts& facts, const Instruction& instruction) {
        using enum Instruction::Kind;
        for (std::size_t at = 0; at < instruction.values.size(); ++at) {
            const Interval value = valuesOf(facts, instruction.values[at]);
            if (instruction.kind == Assign) {
                facts.values[instruction.targets[0]] = value;
            } else if (instruction.kind == Allocate) {
                facts.sizes[instruction.targets[0]].at(at) = value.low;
            }
        }
        facts.reached =
            instruction.kind != Break && instruction.kind != Return && instruction.kind != Fail;
        return 1;
    }

    double call(Facts& facts, const Instruction& instruction) {
        Facts callee(program_.functions[instruction.number]);
        effort_ += std::ssize(callee.values);
        for (std::size_t at = 0; at < instruction.values.size(); ++at) {
            const Expr& argument = instruction.values[at];
            const Index input = callee.function->inputs[at];
            if (argument.isArray()) {
                callee.sizes[input] = facts.sizes[argument.number];
            } else {
                callee.values[input] = valuesOf(facts, argument);
            }
        }
        const Code& code = callee.function->code;
        const double work = walk(callee, 0, std::ssize(code));
        const bool endsOnce =
            std::ranges::count(code, Instruction::Kind::Return, &Instruction::kind) == 0;
        for (std::size_t at = 0; at < instruction.targets.size(); ++at) {
            facts.values[instruction.targets[at]] =
                endsOnce ? callee.values[callee.function->outputs[at]] : Interval{};
        }
        return work + 1;
    }

    double branch(Facts& facts, Index at) {
        const Code& code = facts.function->code;
        const Expr& condition = code[at].values[0];
        const Index middle = code[at].number;
        valuesOf(facts, condition);
        Facts otherwise = assuming(facts, condition, false);
        facts = assuming(std::move(facts), condition, true);
        double work = walk(facts, at + 1, middle);
        if (code[middle].kind == Instruction::Kind::Else) {
            work = std::max(work, walk(otherwise, middle + 1, code[middle].number));
        }
        facts.join(std::move(otherwise));
        return work + 1;
    }

    /// Nothing is known of what a loop assigns to, so one look at its body covers every turn.
    double loop(Facts& facts, Index at) {
        const Code& code = facts.function->code;
        const Instruction& head = code[at];
        Interval iterator;
        double turns = kUnbounded;
        if (head.kind == Instruction::Kind::For) {
            const Interval first = valuesOf(facts, head.values[0]);
            const Interval step = valuesOf(facts, head.values[1]);
            const Interval last = valuesOf(facts, head.values[2]);
            iterator = {step.low > 0 ? first.low : std::min(first.low, last.low),
                        step.high < 0 ? first.high : std::max(first.high, last.high)};
            iterator = iterator.both({step.high < 0 ? last.low : iterator.low,
                                      step.low > 0 ? last.high : iterator.high});
            turns = 1 + (static_cast<double>(iterator.high) - static_cast<double>(iterator.low)) /
                            static_cast<double>(std::max<Whole>(step.low, 1));
        }
        if (iterator.empty()) {
            return 1;
        }
        for (Index inside = at; inside < head.number; ++inside, ++effort_) {
            for (const Index target : code[inside].targets) {
                facts.values[target] = {};
            }
        }
        Facts turn = facts;
        effort_ += std::ssize(facts.values);
        if (head.kind == Instruction::Kind::For) {
            turn.values[head.targets[0]] = iterator;
        }
        const double work = std::min(kUnbounded, turns * (walk(turn, at + 1, head.number) + 1));
        if (work > kLongLoop) {
            guards_.polls.insert(head.place);
        }
        return work;
    }

    Facts assuming(Facts facts, const Expr& condition, bool holds) {
        effort_ += std::ssize(facts.values);
        const std::vector<Expr>& parts = condition.operands;
        if (condition.op == Op::Not) {
            return assuming(std::move(facts), parts[0], !holds);
        }
        if (condition.op == (holds ? Op::And : Op::Or)) {
            return assuming(assuming(std::move(facts), parts[0], holds), parts[1], holds);
        }
        if (condition.op < Op::Less || parts[0].type != Type::Integer || !facts.reached) {
            return facts;
        }
        if (condition.op != Op::Equal) {
            order(facts, parts[holds ? 0 : 1], parts[holds ? 1 : 0],
                  (condition.op == Op::Less) == holds ? 1 : 0);
        } else if (holds) {
            order(facts, parts[0], parts[1], 0);
            order(facts, parts[1], parts[0], 0);
        }
        return facts;
    }

    /// Takes it that `low` + `gap` <= `high`.
    void order(Facts& facts, const Expr& low, const Expr& high, Whole gap) {
        if (!facts.reached) {
            return;
        }
        const Interval below = valuesOf(facts, low);
        const Interval above = valuesOf(facts, high);
        facts.reached = below.low < above.high || (gap == 0 && below.low == above.high);
        if (facts.reached && low.op == Op::Variable) {
            facts.values[low.number].high = std::min(below.high, above.high - gap);
        }
        if (facts.reached && high.op == Op::Variable) {
            Interval& known = facts.values[high.number];
            known.low = std::max(above.low, below.low + gap);
            facts.reached = !known.empty();
        }
    }

    Interval valuesIf(const Facts& facts, const Expr& condition, bool holds, const Expr& expr) {
        const Facts assumed = assuming(facts, condition, holds);
        return assumed.reached ? valuesOf(assumed, expr) : Interval::just(1);
    }

    Interval itemNumbers(Op op, int axis) const {
        const std::array sizes{geometry_.size[axis], geometry_.groupSize[axis],
                               geometry_.groups(axis)};
        if (op == Op::Dimensions) {
            return Interval::just(geometry_.dimensions);
        }
        const Whole size = sizes.at((static_cast<int>(op) - static_cast<int>(Op::GlobalId)) % 3);
        return {op <= Op::GroupId ? 1 : size, size};
    }

    Interval checked(const Expr& check, const Interval& value, const Interval& limit) {
        bool passes = false;
        if (check.op == Op::InRange) {
            passes = value.low >= 1 && value.high <= limit.low;
        } else if (check.op == Op::NonZero) {
            passes = !value.contains(0);
        } else if (check.op == Op::SameSize) {
            passes = value.isExact() && limit.isExact() && value.low == limit.low;
        }
        if (!passes) {
            guards_.checks.insert(check.place);
        }
        return value;
    }

    /// It notes the checks that may fail. The result means nothing unless it is of an Integer.
    Interval valuesOf(const Facts& facts, const Expr& expr) {
        const std::vector<Expr>& parts = expr.operands;
        if (++effort_ > kMostEffort) {
            return {};
        }
        if (expr.op == Op::Constant || expr.op == Op::Variable) {
            return expr.op == Op::Constant ? Interval::just(expr.number)
                                           : facts.values[expr.number];
        }
        if (expr.op == Op::Size) {
            return Interval::just(facts.sizes[expr.number].at(parts[0].number));
        }
        if (parts.empty()) {
            return itemNumbers(expr.op, static_cast<int>(expr.number));
        }
        const Interval a = valuesOf(facts, parts[0]);
        if (expr.op == Op::Select) {
            return valuesIf(facts, parts[0], true, parts[1])
                .either(valuesIf(facts, parts[0], false, parts[2]));
        }
        if (expr.op == Op::And || expr.op == Op::Or) {
            return valuesIf(facts, parts[0], expr.op == Op::And, parts[1]);
        }
        const Interval b = parts.size() > 1 ? valuesOf(facts, parts[1]) : a;
        if (expr.op == Op::Length) {
            const Interval last = valuesOf(facts, parts[2]);
            const Interval span = resultsOf(Op::Subtract, last, a);
            const bool isPlain = b.low > 0 && span.high < kMostWhole;
            return {0, isPlain ? std::max<Whole>(0, span.high / b.low + 1) : kMostWhole};
        }
        if (expr.isCheck()) {
            return checked(expr, a, b);
        }
        return parts[0].type == Type::Integer ? resultsOf(expr.op, a, b) : Interval{};
    }

    const Program& program_;
    const Geometry& geometry_;
    Guards guards_;
    Index effort_ = 0;
};

} // namespace

bool Guards::covers(const Guards& other) const {
    return everything || (!other.everything && (pollsAtStart || !other.pollsAtStart) &&
                          std::ranges::includes(checks, other.checks) &&
                          std::ranges::includes(polls, other.polls));
}

Guards guardsFor(const Program& program, const CallFrame& kernel, const Geometry& geometry) {
    Facts facts(program.functions[kernel.function]);
    for (const Index input : facts.function->inputs) {
        if (facts.function->variables[input].isArray) {
            facts.sizes[input] = kernel.arrays[input].sizes;
        } else {
            facts.values[input] = Interval::just(kernel.scalars[input].whole);
        }
    }
    return Prover(program, geometry).prove(std::move(facts));
}

} // namespace tessera::array
