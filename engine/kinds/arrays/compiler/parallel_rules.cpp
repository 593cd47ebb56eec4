#include "kinds/arrays/compiler/parallel_rules.h"

#include <fmt/format.h>

namespace tessera::array {
namespace {

using Step = Instruction::Kind;

constexpr Index kDeepestParallelCall = 32;

bool isItemId(const Expr& node) {
    return node.op == Op::GlobalId || node.op == Op::LocalId;
}

template <class Test> bool anyNode(const Instruction& instruction, const Test& test) {
    bool found = false;
    for (const Expr& value : instruction.values) {
        forEachNode(value, [&](const Expr& node) { found = found || test(node); });
    }
    return found;
}

/// Walks the calls between parallel functions.
class CallGraph {
public:
    explicit CallGraph(const Program& program)
        : program_(program), facts_(program.functions.size()) {}

    /// Whether its results may differ between items that give it the same arguments.
    bool usesItemIds(Index function) const { return facts_[function].usesItemIds; }

    void visit(Index function) {
        Facts& own = facts_[function];
        if (own.height > 0) {
            return;
        }
        own.height = 1;
        own.open = true;
        for (const Instruction& instruction : program_.functions[function].code) {
            own.usesItemIds = own.usesItemIds || anyNode(instruction, isItemId);
            if (instruction.kind == Step::Call) {
                visitCall(own, instruction);
            }
        }
        own.open = false;
    }

private:
    struct Facts {
        Index height = 0;
        bool open = false;
        bool usesItemIds = false;
    };

    void visitCall(Facts& caller, const Instruction& call) {
        const Facts& callee = facts_[call.number];
        if (callee.open) {
            program_.source.fail(call.place, "a parallel function cannot be recursive");
        }
        visit(call.number);
        caller.usesItemIds = caller.usesItemIds || callee.usesItemIds;
        caller.height = std::max(caller.height, callee.height + 1);
        if (caller.height > kDeepestParallelCall) {
            program_.source.fail(
                call.place,
                fmt::format("parallel calls pass the limit of {} levels", kDeepestParallelCall));
        }
    }

    const Program& program_;
    std::vector<Facts> facts_;
};

/// Finds which of a kernel's values and paths differ between the items of a group.
class Divergence {
public:
    Divergence(const Function& kernel, const CallGraph& calls)
        : kernel_(kernel), calls_(calls), varies_(kernel.variables.size()),
          diverges_(kernel.code.size()) {
        std::vector<Index> open{-1};
        for (const Instruction& instruction : kernel.code) {
            parents_.push_back(open.back());
            if (instruction.kind == Step::If || instruction.opensLoop()) {
                open.push_back(std::ssize(parents_) - 1);
            } else if (instruction.kind == Step::EndIf || instruction.kind == Step::EndLoop) {
                open.pop_back();
            }
        }
        for (bool changed = true; changed;) {
            changed = false;
            for (Index at = 0; at < std::ssize(kernel.code); ++at) {
                changed = spread(at) || changed;
            }
        }
    }

    /// Whether only some items may get here.
    bool isPartial(Index at) const {
        return parents_[at] >= 0 && (diverges_[parents_[at]] || isPartial(parents_[at]));
    }

    /// The barriers, the breaks out of loops that hold any, and all that encloses those.
    std::vector<bool> collective() const {
        std::vector<bool> marks(kernel_.code.size());
        for (const Step kind : {Step::Barrier, Step::Break}) {
            for (Index at = 0; at < std::ssize(marks); ++at) {
                if (kernel_.code[at].kind != kind || (kind == Step::Break && !marks[loopOf(at)])) {
                    continue;
                }
                for (Index outer = at; outer >= 0; outer = parents_[outer]) {
                    marks[outer] = true;
                }
            }
        }
        for (Index at = 0; at < std::ssize(marks); ++at) {
            const Step kind = kernel_.code[at].kind;
            if (kind == Step::Else || kind == Step::EndIf || kind == Step::EndLoop) {
                marks[at] = marks[parents_[at]];
            }
        }
        return marks;
    }

private:
    Index loopOf(Index breakAt) const { return kernel_.code[kernel_.code[breakAt].number].number; }

    bool spread(Index at) {
        const Instruction& instruction = kernel_.code[at];
        const bool differs =
            isPartial(at) ||
            (instruction.kind == Step::Call && calls_.usesItemIds(instruction.number)) ||
            anyNode(instruction, [&](const Expr& node) {
                return isItemId(node) ||
                       (node.namesVariable() && node.op != Op::Size && varies_[node.number]);
            });
        bool changed = false;
        const auto mark = [&](std::vector<bool>& marks, Index which) {
            changed = changed || (differs && !marks[which]);
            marks[which] = marks[which] || differs;
        };
        mark(diverges_, instruction.kind == Step::Break ? loopOf(at) : at);
        for (const Index target : instruction.targets) {
            if (kernel_.variables[target].space == Space::Private) {
                mark(varies_, target);
            }
        }
        return changed;
    }

    const Function& kernel_;
    const CallGraph& calls_;
    /// The branch or loop that each instruction lies in, or -1.
    std::vector<Index> parents_;
    std::vector<bool> varies_;
    std::vector<bool> diverges_;
};

void checkGroups(const SourceText& source, Function& kernel, const CallGraph& calls) {
    if (std::ranges::count(kernel.code, Step::Barrier, &Instruction::kind) == 0 &&
        std::ranges::count(kernel.variables, Space::Local, &Variable::space) == 0) {
        return;
    }
    const Divergence divergence(kernel, calls);
    Index lastReturn = -1;
    for (Index at = 0; at < std::ssize(kernel.code); ++at) {
        const Instruction& instruction = kernel.code[at];
        if (instruction.kind == Step::Barrier && (divergence.isPartial(at) || lastReturn >= 0)) {
            source.fail(instruction.place,
                        "all items of a group must reach a barrier, but whether they reach this "
                        "one may depend on the item");
        }
        lastReturn = instruction.kind == Step::Return ? at : lastReturn;
    }
    kernel.collective = divergence.collective();
    if (lastReturn >= 0 &&
        std::count(kernel.collective.begin() + lastReturn, kernel.collective.end(), true) > 0) {
        source.fail(kernel.code[lastReturn].place,
                    "an item cannot return from a branch or a loop that has a barrier");
    }
}

} // namespace

void checkParallelRules(Program& program) {
    CallGraph calls(program);
    for (Index number = 0; number < std::ssize(program.functions); ++number) {
        Function& function = program.functions[number];
        if (function.kind != Function::Kind::Serial) {
            calls.visit(number);
        }
        if (function.kind == Function::Kind::Kernel) {
            checkGroups(program.source, function, calls);
        }
    }
}

} // namespace tessera::array
