#include "kinds/arrays/compiler/code_builder.h"

#include <fmt/format.h>

#include <limits>
#include <utility>

namespace tessera::array {
namespace {

using Verb = Instruction::Kind;

Expr identityOf(Reduction reduction, Type type) {
    if (reduction == Reduction::Sum) {
        return {Op::Constant, type};
    }
    const bool least = reduction == Reduction::Least;
    const double infinity = std::numeric_limits<double>::infinity();
    if (type == Type::Real) {
        return real(least ? infinity : -infinity);
    }
    return whole(least ? kMostWhole : -kMostWhole - 1);
}

template <class Visit> void forEachVariable(Code& code, const Visit& visit) {
    for (Instruction& instruction : code) {
        std::ranges::for_each(instruction.targets, visit);
        for (Expr& value : instruction.values) {
            forEachNode(value, [&](Expr& node) {
                if (node.namesVariable()) {
                    visit(node.number);
                }
            });
        }
    }
}

} // namespace

Expr Range::at(const Expr& position) const {
    return (first - step) + step * position;
}

CodeBuilder::CodeBuilder(Program& program, Function header)
    : program_(program), function_(std::move(header)),
      parallel_(function_.kind == Function::Kind::Parallel) {}

Function CodeBuilder::finish() {
    link(code_);
    function_.code = std::move(code_);
    return std::move(function_);
}

Index CodeBuilder::declare(Variable variable) {
    function_.variables.push_back(std::move(variable));
    return std::ssize(function_.variables) - 1;
}

Index CodeBuilder::newScalar(Type type) {
    return declare({.type = type, .space = parallel_ ? Space::Private : Space::Host});
}

Index CodeBuilder::newArray(Type type, Index rank, Space space) {
    return declare({.type = type,
                    .space = space,
                    .sizes = std::vector<std::optional<Index>>(rank),
                    .isArray = true});
}

Expr CodeBuilder::read(Index variable) const {
    const Variable& found = function_.variables[variable];
    return {found.isArray ? Op::Array : Op::Variable, found.type, variable};
}

Expr CodeBuilder::kept(Expr value) {
    if (value.isConstant() || value.isArray()) {
        return value;
    }
    Expr copy = read(newScalar(value.type));
    assign(copy, std::move(value));
    return copy;
}

Expr CodeBuilder::sizeOf(const Expr& array, Index dimension) const {
    const std::optional<Index> fixed = variableOf(array).sizes[dimension];
    return fixed ? whole(*fixed) : Expr{Op::Size, Type::Integer, array.number, {whole(dimension)}};
}

Exprs CodeBuilder::sizesOf(const Expr& array) const {
    Exprs sizes;
    for (Index dimension = 0; dimension < rankOf(array); ++dimension) {
        sizes.push_back(sizeOf(array, dimension));
    }
    return sizes;
}

Expr CodeBuilder::element(const Expr& array, const Exprs& subscripts) const {
    Expr offset = whole(0);
    for (Index dimension = 0; dimension < std::ssize(subscripts); ++dimension) {
        const Expr& subscript = subscripts[dimension];
        const Expr size = sizeOf(array, dimension);
        Expr along = operation(Op::InRange, {subscript, size}, subscript.place) - whole(1);
        offset = dimension == 0 ? std::move(along) : std::move(offset) * size + std::move(along);
    }
    return {Op::Element, array.type, array.number, {std::move(offset)}};
}

void CodeBuilder::emit(Code code) {
    std::ranges::move(code, std::back_inserter(code_));
}

void CodeBuilder::assign(const Expr& target, Expr value) {
    Instruction assignment{
        target.op == Op::Element ? Verb::Store : Verb::Assign, 0, {target.number}, target.operands};
    assignment.values.push_back(std::move(value));
    emit(std::move(assignment));
}

void CodeBuilder::requireSame(Expr size, Expr needed, Place place) {
    Expr check = operation(Op::SameSize, {std::move(size), std::move(needed)}, place);
    if (!check.isConstant()) {
        emit({Verb::Check, place, {}, {std::move(check)}});
    }
}

Code CodeBuilder::apart(const std::function<void()>& write) {
    Code before = std::exchange(code_, {});
    write();
    return std::exchange(code_, std::move(before));
}

void CodeBuilder::branch(Expr condition, Code yes, Code no) {
    emit({Verb::If, 0, {}, {std::move(condition)}});
    emit(std::move(yes));
    if (!no.empty()) {
        emit({Verb::Else});
        emit(std::move(no));
    }
    emit({Verb::EndIf});
}

void CodeBuilder::loop(const Range& range, Place place,
                       const std::function<void(const Expr&)>& body) {
    Expr iterator = read(newScalar(Type::Integer));
    iterator.place = place;
    emit({Verb::For,
          place,
          {iterator.number, newScalar(Type::Integer)},
          {range.first, range.step, range.last}});
    body(iterator);
    emit({Verb::EndLoop});
}

void CodeBuilder::loops(const Exprs& sizes, Exprs positions, Place place,
                        const std::function<void(const Exprs&)>& body) {
    if (positions.size() == sizes.size()) {
        return body(positions);
    }
    loop(Range::upTo(sizes[positions.size()]), place, [&](const Expr& position) {
        positions.push_back(position);
        loops(sizes, positions, place, body);
    });
}

void CodeBuilder::launch(const Exprs& sizes, Place place,
                         const std::function<void(const Exprs&)>& body) {
    Exprs positions;
    for (Index axis = std::ssize(sizes) - 1; axis >= 0; --axis) {
        positions.push_back({Op::GlobalId, Type::Integer, axis, {}, place});
    }
    hostCode_ = std::exchange(code_, {});
    parallel_ = true;
    body(positions);
    parallel_ = false;
    Instruction launch = launchOf(std::exchange(code_, std::move(hostCode_)), place);
    launch.values.assign(sizes.rbegin(), sizes.rend());
    emit(std::move(launch));
}

/// The kernel's inputs are the variables that it shares with the host. It never assigns to one:
/// each item starts with a copy of a scalar that it changes.
Instruction CodeBuilder::launchOf(Code body, Place place) {
    Instruction launch{Verb::Launch, place, {}, {}, std::ssize(program_.functions)};
    Function kernel{function_.name, Function::Kind::Kernel, place};
    std::map<Index, Index> numbers;
    forEachVariable(body, [&](Index& variable) {
        const auto [known, isNew] = numbers.emplace(variable, std::ssize(kernel.variables));
        if (isNew) {
            kernel.variables.push_back(function_.variables[variable]);
        }
        if (isNew && kernel.variables.back().space != Space::Private) {
            launch.targets.push_back(variable);
            kernel.inputs.push_back(known->second);
        }
        variable = known->second;
    });
    Index words = 0;
    for (Index& input : kernel.inputs) {
        const Variable shared = kernel.variables[input];
        words += 1 + shared.rank();
        if (std::ranges::any_of(body, [&](const Instruction& instruction) {
                return instruction.kind == Verb::Assign && instruction.targets[0] == input;
            })) {
            kernel.variables[input].space = Space::Private;
            const Index copy = std::exchange(input, std::ssize(kernel.variables));
            kernel.variables.push_back(shared);
            kernel.code.push_back({Verb::Assign, 0, {copy}, {{Op::Variable, shared.type, input}}});
        }
    }
    if (words > kMostWords) {
        program_.source.fail(place,
                             fmt::format("this uses too many variables: the limit is {}, and "
                                         "each dimension of an array counts as one more",
                                         kMostWords));
    }
    std::ranges::move(body, std::back_inserter(kernel.code));
    link(kernel.code);
    program_.functions.push_back(std::move(kernel));
    return launch;
}

void CodeBuilder::onHost(const std::function<void()>& write) {
    if (!parallel_) {
        return write();
    }
    Code body = std::exchange(code_, std::move(hostCode_));
    parallel_ = false;
    write();
    parallel_ = true;
    hostCode_ = std::exchange(code_, std::move(body));
}

void CodeBuilder::allocate(Index array, const Exprs& sizes, Place place) {
    emit({Verb::Allocate, place, {array}, sizes});
    // Only from here on may code count on these.
    std::ranges::transform(sizes, function_.variables[array].sizes.begin(), [](const Expr& size) {
        return size.isConstant() ? std::optional(size.number) : std::nullopt;
    });
}

Expr CodeBuilder::tabulate(const Exprs& sizes, Space space, Place place, const Formula& formula) {
    const Index array = newArray(Type::Real, std::ssize(sizes), space);
    allocate(array, sizes, place);
    const auto fill = [&](const Exprs& positions) {
        Expr value = formula(positions);
        function_.variables[array].type = value.type;
        assign(element(read(array), positions), std::move(value));
    };
    if (space == Space::Global) {
        launch(sizes, place, fill);
    } else {
        loops(sizesOf(read(array)), {}, place, fill);
    }
    return read(array);
}

Expr CodeBuilder::reduce(Reduction reduction, const Exprs& sizes, bool asLaunch, Place place,
                         const Formula& formula) {
    if (!asLaunch) {
        const Index total = newScalar(Type::Real);
        Code summing = apart([&] {
            loops(sizes, {}, place, [&](const Exprs& positions) {
                Expr term = formula(positions);
                function_.variables[total].type = term.type;
                const Op op =
                    std::array{Op::Add, Op::Least, Op::Most}.at(static_cast<int>(reduction));
                assign(read(total), make(op, read(total), std::move(term)));
            });
        });
        assign(read(total), identityOf(reduction, read(total).type));
        emit(std::move(summing));
        return read(total);
    }

    // The tree's first level, along the last dimension. See kernels/operations.h.
    const Expr count = kept(sizes.back());
    const Expr lanes = whole(kLanes);
    const Expr stretch = whole(kStretch);
    Exprs shape = sizes;
    shape.back() = kept(make(Op::Divide, count, stretch) * lanes +
                        make(Op::Least, make(Op::Modulo, count, stretch), lanes));
    const Expr parts = tabulate(shape, Space::Global, place, [&](Exprs positions) {
        const Expr lane = positions.back() - whole(1);
        const Expr first = kept(make(Op::Divide, lane, lanes) * stretch +
                                make(Op::Modulo, lane, lanes) + whole(1));
        const Expr terms =
            kept(make(Op::Least, lanes, make(Op::Divide, count - first, lanes) + whole(1)));
        return reduce(reduction, {terms}, false, place, [&](const Exprs& term) {
            // The limit never bites, but it lets the position be proved to be in range.
            positions.back() = kept(make(Op::Least, first + (term[0] - whole(1)) * lanes, count));
            positions.back().place = place;
            return formula(positions);
        });
    });
    const Index total = newScalar(parts.type);
    emit({Verb::Fold,
          place,
          {total},
          {parts, identityOf(reduction, parts.type)},
          static_cast<Index>(reduction)});
    return read(total);
}

Expr CodeBuilder::converted(const Expr& array, Type type, Space space, Place place) {
    if (array.type == type && variableOf(array).space == space) {
        return array;
    }
    const Index copy = newArray(type, rankOf(array), space);
    assignArray(copy, array, place);
    function_.variables[copy].sizes = variableOf(array).sizes;
    return read(copy);
}

void CodeBuilder::assignArray(Index target, const Expr& array, Place place) {
    if (target != array.number) {
        emit({variableOf(array).name.empty() ? Verb::Move : Verb::Copy, place, {target}, {array}});
    }
}

} // namespace tessera::array
