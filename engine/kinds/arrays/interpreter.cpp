#include "kinds/arrays/interpreter.h"

#include <fmt/format.h>

namespace tessera::array {
namespace {

constexpr std::size_t kDeepestCall = 2000;

} // namespace

bool Interpreter::finished() const {
    return frames_.size() == 1 &&
           frames_[0].position == std::ssize(program_.functions[frames_[0].function].code);
}

const Instruction* Interpreter::run(Index& fuel) {
    for (; fuel > 0; --fuel) {
        CallFrame& frame = frames_.back();
        const Code& code = program_.functions[frame.function].code;
        if (frame.position == std::ssize(code)) {
            if (frames_.size() == 1) {
                break;
            }
            leave();
            continue;
        }
        const Instruction& instruction = code[frame.position];
        if (instruction.kind > Instruction::Kind::Call) {
            return &instruction;
        }
        if (instruction.kind == Instruction::Kind::Call) {
            enter(instruction);
        } else {
            frame.position = carryOut(instruction, frame, code);
        }
    }
    return nullptr;
}

Index Interpreter::carryOut(const Instruction& instruction, CallFrame& frame, const Code& code) {
    using enum Instruction::Kind;
    const auto value = [&](std::size_t at) { return evaluate(instruction.values[at]); };
    const Index next = frame.position + 1;
    const Index afterJump = instruction.number + 1;
    switch (instruction.kind) {
    case Assign:
        frame.scalars[instruction.targets[0]] = value(0);
        return next;
    case Store: {
        const Whole offset = value(0).whole;
        const Address to = *frame.arrays[instruction.targets[0]].block + offset;
        if (Cell stored = value(1); to.remote) {
            executor_.transfer(to, {&stored}, 1);
        } else {
            *to.cells = stored;
        }
        return next;
    }
    case Check:
        value(0);
        return next;
    case Fail:
        program_.fail({Fault::Assertion, static_cast<Whole>(instruction.place)});
    case If:
        return value(0).whole != 0 ? next : afterJump;
    case Else:
    case Break:
        return afterJump;
    case For: {
        const Whole first = value(0).whole;
        const Whole turns = lengthOf(first, value(1).whole, value(2).whole);
        frame.scalars[instruction.targets[0]].whole = first;
        frame.scalars[instruction.targets[1]].whole = turns;
        return turns > 0 ? next : afterJump;
    }
    case EndLoop:
        if (const Instruction& loop = code[instruction.number]; loop.kind == For) {
            Whole& iterator = frame.scalars[loop.targets[0]].whole;
            iterator = add(iterator, evaluate(loop.values[1]).whole);
            return --frame.scalars[loop.targets[1]].whole > 0 ? afterJump : next;
        }
        return afterJump;
    case Return:
        return std::ssize(code);
    default:
        return next;
    }
}

void Interpreter::enter(const Instruction& call) {
    if (frames_.size() == kDeepestCall) {
        program_.source.fail(call.place,
                             fmt::format("calls pass the limit of {} levels", kDeepestCall));
    }
    CallFrame frame(program_, call.number);
    const std::vector<Index>& inputs = program_.functions[call.number].inputs;
    for (std::size_t at = 0; at < inputs.size(); ++at) {
        if (const Expr& argument = call.values[at]; argument.isArray()) {
            frame.arrays[inputs[at]] = array(argument.number);
        } else {
            frame.scalars[inputs[at]] = evaluate(argument);
        }
    }
    frames_.push_back(std::move(frame));
}

void Interpreter::leave() {
    CallFrame& callee = frames_.back();
    CallFrame& caller = frames_.end()[-2];
    const Function& function = program_.functions[callee.function];
    const Instruction& call = program_.functions[caller.function].code[caller.position++];
    for (std::size_t at = 0; at < call.targets.size(); ++at) {
        if (const Index output = function.outputs[at]; function.variables[output].isArray) {
            caller.arrays[call.targets[at]] = std::move(callee.arrays[output]);
        } else {
            caller.scalars[call.targets[at]] = callee.scalars[output];
        }
    }
    frames_.pop_back();
}

Sizes Interpreter::sizesIn(const Instruction& instruction) const {
    Sizes sizes{1, 1, 1};
    std::ranges::transform(instruction.values, sizes.begin(),
                           [&](const Expr& size) { return evaluate(size).whole; });
    return sizes;
}

Index Interpreter::itemNumber(Op op, int axis) const {
    switch (op) {
    case Op::GlobalId:
        return id_[axis] + 1;
    case Op::LocalId:
        return id_[axis] % geometry_.groupSize[axis] + 1;
    case Op::GroupId:
        return id_[axis] / geometry_.groupSize[axis] + 1;
    case Op::GlobalSize:
        return geometry_.size[axis];
    case Op::LocalSize:
        return geometry_.groupSize[axis];
    case Op::GroupCount:
        return geometry_.groups(axis);
    default:
        return geometry_.dimensions;
    }
}

Cell Interpreter::evaluate(const Expr& expr) const {
    const CallFrame& frame = frames_.back();
    const auto operand = [&](std::size_t at) {
        return at < expr.operands.size() ? evaluate(expr.operands[at]) : Cell{};
    };
    switch (expr.op) {
    case Op::Constant:
        return {expr.number};
    case Op::Variable:
        return frame.scalars[expr.number];
    case Op::Element: {
        // Once the offset has passed its checks, the array has cells.
        const Whole offset = operand(0).whole;
        const Address from = *frame.arrays[expr.number].block + offset;
        if (Cell fetched{}; from.remote) {
            executor_.transfer({&fetched}, from, 1);
            return fetched;
        }
        return *from.cells;
    }
    case Op::Size:
        return {frame.arrays[expr.number].sizes[expr.operands[0].number]};
    case Op::Select:
        return operand(operand(0).whole != 0 ? 1 : 2);
    case Op::And:
    case Op::Or: {
        const Cell first = operand(0);
        return (first.whole != 0) == (expr.op == Op::And) ? operand(1) : first;
    }
    default:
        break;
    }
    if (expr.op <= Op::Dimensions) {
        return {itemNumber(expr.op, static_cast<int>(expr.number))};
    }
    const Cell a = operand(0);
    const Cell b = operand(1);
    if (!expr.isCheck()) {
        return calculate(expr.op, expr.operands[0].type, a, b, operand(2));
    }
    if (const Fault fault = faultOf(expr.op, a.whole, b.whole); fault != Fault::None) {
        program_.fail({fault, static_cast<Whole>(expr.place), a.whole, b.whole});
    }
    return a;
}

} // namespace tessera::array
