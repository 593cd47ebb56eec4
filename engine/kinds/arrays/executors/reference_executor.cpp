// The plainest way to run a launch: the interpreter, for one work item after another.

#include "kinds/arrays/interpreter.h"

namespace tessera::array {
namespace {

/// The position of number `at` in a box, with the first dimension fastest.
Sizes positionIn(const Sizes& box, Index at) {
    return {at % box[0], at / box[0] % box[1], at / box[0] / box[1]};
}

class ReferenceExecutor final : public Executor {
public:
    using Executor::Executor;

    void launch(const CallFrame& kernel, const Geometry& geometry) override {
        const Function& function = program().functions[kernel.function];
        Sizes group{1, 1, 1};
        Sizes groups{};
        for (int axis = 0; axis < kMostDimensions; ++axis) {
            group[axis] = function.hasGroups() ? geometry.groupSize[axis] : 1;
            groups[axis] = geometry.size[axis] / group[axis];
        }
        std::vector items(group[0] * group[1] * group[2], Interpreter(program(), *this, geometry));
        std::vector<CallFrame> start{kernel};
        for (Index number = 0; number < geometry.items() / std::ssize(items); ++number) {
            for (const Index input : function.inputs) {
                if (function.variables[input].space == Space::Local) {
                    start[0].arrays[input] = zeros(kernel.arrays[input].sizes, Space::Host);
                }
            }
            const Sizes corner = positionIn(groups, number);
            for (Index slot = 0; slot < std::ssize(items); ++slot) {
                const Sizes local = positionIn(group, slot);
                items[slot].setItem({corner[0] * group[0] + local[0],
                                     corner[1] * group[1] + local[1],
                                     corner[2] * group[2] + local[2]});
                items[slot].frames() = start;
            }
            while (!std::ranges::all_of(items, &Interpreter::finished)) {
                std::ranges::for_each(items, [&](Interpreter& item) { runToBarrier(item); });
            }
        }
    }

    void multiply(const Product& product) override {
        for (Index row = 0; row < product.rows; ++row) {
            throwIfCancelled();
            const Product one = product.rowsFrom(row, 1);
            std::fill_n(one.c, one.columns, 0.0);
            for (Index along = 0; along < one.inner; ++along) {
                for (Index column = 0; column < one.columns; ++column) {
                    one.c[column] += one.a[along] * one.b[along * one.columns + column];
                }
            }
        }
    }

private:
    void runToBarrier(Interpreter& item) {
        while (!item.finished()) {
            throwIfCancelled();
            Index fuel = Index{1} << 16;
            const Instruction* next = item.run(fuel);
            if (next == nullptr) {
                continue;
            }
            item.skip();
            if (next->kind == Instruction::Kind::Barrier) {
                return;
            }
            item.array(next->targets[0]) = zeros(item.sizesIn(*next), Space::Private);
        }
    }
};

} // namespace

std::unique_ptr<Executor> makeReferenceExecutor(const Assignment& assignment) {
    return std::make_unique<ReferenceExecutor>(assignment);
}

} // namespace tessera::array
