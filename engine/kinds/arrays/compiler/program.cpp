#include "kinds/arrays/compiler/program.h"

#include "base/cell_words.h"

#include <fmt/format.h>

namespace tessera::array {

Index Variable::fixedCells() const {
    Index cells = 1;
    for (const std::optional<Index>& size : sizes) {
        cells *= size.value();
    }
    return cells;
}

void link(Code& code) {
    using Kind = Instruction::Kind;
    std::vector<Index> branches;
    // Each loop, followed by its breaks.
    std::vector<std::vector<Index>> loops;
    for (Index at = 0; at < std::ssize(code); ++at) {
        const Kind kind = code[at].kind;
        if (kind == Kind::Else || kind == Kind::EndIf) {
            code[branches.back()].number = at;
            branches.pop_back();
        }
        if (kind == Kind::If || kind == Kind::Else) {
            branches.push_back(at);
        } else if (code[at].opensLoop()) {
            loops.push_back({at});
        } else if (kind == Kind::Break) {
            loops.back().push_back(at);
        } else if (kind == Kind::EndLoop) {
            code[at].number = loops.back().front();
            for (const Index leaving : loops.back()) {
                code[leaving].number = at;
            }
            loops.pop_back();
        }
    }
}

std::vector<Index> Program::reachedFrom(Index function) const {
    std::vector<Index> order;
    std::vector<bool> seen(functions.size());
    const auto visit = [&](const auto& self, Index caller) -> void {
        seen[caller] = true;
        for (const Instruction& instruction : functions[caller].code) {
            const bool calls = instruction.kind == Instruction::Kind::Call ||
                               instruction.kind == Instruction::Kind::Launch;
            if (calls && !seen[instruction.number]) {
                self(self, instruction.number);
            }
        }
        order.push_back(caller);
    };
    visit(visit, function);
    return order;
}

std::uint64_t Program::layoutDigest() const {
    std::uint64_t digest = 0;
    const auto add = [&](auto... numbers) {
        ((digest = scramble(digest ^ static_cast<std::uint64_t>(numbers)) + 1), ...);
    };
    for (const Function& function : functions) {
        add(function.variables.size(), function.code.size());
        for (const Variable& variable : function.variables) {
            add(variable.type, variable.space, variable.isArray, variable.rank());
        }
        for (const Instruction& instruction : function.code) {
            add(instruction.kind, instruction.number, instruction.targets.size());
            std::ranges::for_each(instruction.targets, add);
            for (const Expr& value : instruction.values) {
                forEachNode(value, [&](const Expr& node) { add(node.op, node.number); });
            }
        }
    }
    return digest;
}

void Program::dropAvoidableChecks() {
    const auto drop = [&](Expr& node) {
        if (avoidableChecks.contains({node.op, node.place})) {
            node = Expr(std::move(node.operands.front()));
        }
    };
    for (Function& function : functions) {
        for (Instruction& instruction : function.code) {
            for (Expr& value : instruction.values) {
                forEachNode(value, drop);
            }
        }
    }
}

void Program::fail(const Failure& failure) const {
    const auto place = static_cast<Place>(failure.place);
    switch (failure.fault) {
    case Fault::Subscript:
        source.fail(place, fmt::format("the index {} is out of range: it must be from 1 to {}",
                                       failure.value, failure.limit));
    case Fault::Zero:
        source.fail(place, "this is zero, which a divisor or a step must not be");
    case Fault::Undefined:
        source.fail(
            place,
            std::array{"this divides by zero", "this takes the square root of a negative number",
                       "this takes the logarithm of a number that is not above zero",
                       "this power is undefined: it raises zero to a negative power, or a negative "
                       "number to a fraction",
                       "this converts NaN, or a number past 64 bits, to an Integer",
                       "these constants pass the 64 bits of an Integer: write one as a Real"}
                .at(failure.limit));
    case Fault::Size:
        source.fail(place, fmt::format("the sizes differ: this has {} where {} is needed",
                                       failure.value, failure.limit));
    default:
        source.fail(place, "the assertion fails: " + assertions.at(place));
    }
}

} // namespace tessera::array
