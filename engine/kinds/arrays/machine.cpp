#include "kinds/arrays/machine.h"

#include "kinds/arrays/geometry.h"

#include <utility>

namespace tessera::array {
namespace {

constexpr Index kPreparationFuel = Index{1} << 22;
constexpr Index kEndlessFuel = std::numeric_limits<Index>::max();
/// Between two looks at whether it is cancelled.
constexpr Index kFuelAtOnce = Index{1} << 16;
constexpr Index kCellsPerFuel = 16;

} // namespace

void Machine::start(CallFrame first) {
    threads_ = defaultThreads();
    frames().clear();
    frames().push_back(std::move(first));
}

void Machine::prepare() {
    runSerialCode(kPreparationFuel);
}

double Machine::step() {
    const Instruction* launch = runSerialCode(kEndlessFuel);
    if (launch == nullptr) {
        return 0;
    }
    const Index items = carryOut(*launch);
    runSerialCode(kEndlessFuel);
    return static_cast<double>(items);
}

const Instruction* Machine::runSerialCode(Index fuel) {
    while (fuel > 0 && !finished()) {
        executor_.throwIfCancelled();
        Index left = kFuelAtOnce;
        const Instruction* next = host_.run(left);
        fuel -= kFuelAtOnce - left + 1;
        if (next == nullptr) {
            continue;
        }
        if (next->kind == Instruction::Kind::Launch || next->kind == Instruction::Kind::Product ||
            next->kind == Instruction::Kind::Transform) {
            return next;
        }
        fuel -= carryOut(*next) / kCellsPerFuel;
    }
    return nullptr;
}

Index Machine::carryOut(const Instruction& instruction) {
    try {
        const Index handled = dispatch(instruction);
        host_.skip();
        return handled;
    } catch (const SourceError&) {
        throw;
    } catch (const MemoryError& error) {
        throw MemoryError(program_.source.pointingAt(instruction.place, error.what()));
    } catch (const InputError& error) {
        program_.source.fail(instruction.place, error.what());
    }
}

Index Machine::dispatch(const Instruction& instruction) {
    using enum Instruction::Kind;
    switch (instruction.kind) {
    case Allocate: {
        Array& array = host_.array(instruction.targets[0]) = {};
        array = executor_.zeros(host_.sizesIn(instruction),
                                host_.variable(instruction.targets[0]).space);
        return array.cells();
    }
    case Launch:
        return launch(instruction);
    case Product:
        return multiply(instruction);
    case Transform:
        return transform(instruction);
    case Fold:
        fold(instruction);
        return 0;
    case SetThreads:
        setThreads(instruction);
        return 0;
    default:
        return assignArray(instruction);
    }
}

Array Machine::copyOf(const Array& array, Space from, Space to) {
    Array copy = executor_.allocate(array.sizes, to);
    if (copy.block && from == to) {
        executor_.copy(copy.address(), array.address(), array.cells());
    } else if (copy.block) {
        executor_.transfer(copy.address(), array.address(), array.cells());
    }
    return copy;
}

Index Machine::assignArray(const Instruction& instruction) {
    const Variable& to = host_.variable(instruction.targets[0]);
    const Variable& from = host_.variable(instruction.values[0].number);
    Array& target = host_.array(instruction.targets[0]) = {};
    Array& original = host_.array(instruction.values[0].number);
    bool isOwn = instruction.kind == Instruction::Kind::Move;
    Array value = isOwn ? std::exchange(original, {}) : original;
    Space space = from.space;
    if (to.type != from.type) {
        value = copyOf(value, std::exchange(space, Space::Host), Space::Host);
        isOwn = true;
        for (Cell& cell : std::span(value.address().cells, value.cells())) {
            cell.real = static_cast<double>(cell.whole);
        }
    }
    target = isOwn && space == to.space ? std::move(value) : copyOf(value, space, to.space);
    return target.cells();
}

void Machine::setThreads(const Instruction& instruction) {
    std::array<std::vector<Index>, 2> sizes;
    for (std::size_t at = 0; at < instruction.values.size(); ++at) {
        const Array& given = host_.array(instruction.values[at].number);
        for (const Cell& cell : std::span(given.address().cells, given.cells())) {
            sizes.at(at).push_back(cell.whole);
        }
    }
    threads_ = threadsOf(sizes[0], sizes[1]);
}

Index Machine::launch(const Instruction& instruction) {
    const Function& kernel = program_.functions[instruction.number];
    const Geometry geometry =
        instruction.values.empty()
            ? threads_
            : iterationsOf(host_.sizesIn(instruction), std::ssize(instruction.values));
    CallFrame inputs(program_, instruction.number);
    for (std::size_t at = 0; at < kernel.inputs.size(); ++at) {
        if (const Index input = kernel.inputs[at]; kernel.variables[input].isArray) {
            inputs.arrays[input] = host_.array(instruction.targets[at]);
        } else {
            inputs.scalars[input] = frames().back().scalars[instruction.targets[at]];
        }
    }
    if (kernel.hasGroups()) {
        checkGroupMemory(kernel, inputs, geometry);
    }
    if (geometry.items() > 0) {
        executor_.launch(inputs, geometry);
    }
    return geometry.items();
}

Index Machine::multiply(const Instruction& instruction) {
    const auto isAway = [&](Index variable) {
        return executor_.hasOwnMemory() && host_.variable(variable).space == Space::Host;
    };
    const auto factor = [&](const Expr& given) {
        const Array& array = host_.array(given.number);
        if (std::ranges::max(array.sizes) > std::numeric_limits<int>::max()) {
            throw InputError("a product's sizes must be below 2^31");
        }
        return isAway(given.number) ? copyOf(array, Space::Host, Space::Global) : array;
    };
    const Array a = factor(instruction.values[0]);
    const Array b = factor(instruction.values[1]);
    const bool hasRows = host_.variable(instruction.values[0].number).rank() == 2;
    const Index rows = hasRows ? a.sizes[0] : 1;
    const Index columns = b.sizes[1];
    const Sizes sizes = hasRows ? Sizes{rows, columns, 1} : Sizes{columns, 1, 1};

    Array& target = host_.array(instruction.targets[0]);
    const Space space = host_.variable(instruction.targets[0]).space;
    if (target.sizes != sizes || b.sizes[0] == 0) {
        target = executor_.zeros(sizes, space);
    }
    if (a.block && b.block) {
        const bool staged = isAway(instruction.targets[0]);
        const Array c = staged ? executor_.allocate(sizes, Space::Global) : target;
        const auto reals = [](const Array& array) { return &array.address().cells->real; };
        executor_.multiply({reals(a), reals(b), reals(c), rows, b.sizes[0], columns});
        if (staged) {
            executor_.transfer(target.address(), c.address(), c.cells());
        }
    }
    return target.cells();
}

Index Machine::transform(const Instruction& instruction) {
    const Space space = host_.variable(instruction.targets[0]).space;
    const bool isAway = executor_.hasOwnMemory() && space == Space::Global;
    executor_.finish();
    ArrayFourier::Parts from;
    std::ranges::transform(instruction.values, from.begin(), [&](const Expr& given) {
        const Array& array = host_.array(given.number);
        return isAway ? copyOf(array, space, Space::Host) : array;
    });
    ArrayFourier::Parts to;
    std::ranges::generate(to, [&] { return executor_.allocate(from[0].sizes, Space::Host); });
    if (from[0].block) {
        fourier_.transform(from, to, instruction.number == 1);
    }
    for (std::size_t part = 0; part < to.size(); ++part) {
        host_.array(instruction.targets[part]) =
            isAway ? copyOf(to.at(part), Space::Host, space) : to.at(part);
    }
    return from[0].cells();
}

void Machine::fold(const Instruction& instruction) {
    const Expr& given = instruction.values[0];
    const Array parts = std::exchange(host_.array(given.number), {});
    frames().back().scalars[instruction.targets[0]] =
        parts.block
            ? executor_.fold({static_cast<Reduction>(instruction.number), given.type == Type::Real,
                              parts.address().cells, parts.cells()})
            : host_.evaluate(instruction.values[1]);
}

} // namespace tessera::array
