#include "kinds/stencils/compiler/block_lowering.h"

#include <fmt/format.h>

namespace tessera::stencil {

DiscardError::DiscardError(const SourceText& source, const Assignments::Discard& discard)
    : SourceError(
          source.pointingAt(
              discard.lost->name.place,
              fmt::format(
                  "this assignment to {} is lost: {} replaces it, and still reads the values from "
                  "before the block. Use let, or another step block",
                  discard.lost->name.text,
                  discard.by == discard.lost ? "the loop's next turn" : "a later one")),
          discard.lost->name.place),
      laterBegin(discard.by->name.place), laterEnd(discard.by->end) {}

Stage BlockLowering::lowerStep(const Declaration& step) {
    carryOut(step.body, domainOf(step));
    requireNoDiscard();
    return finish(step.keyword.place, Moment::ofStep());
}

std::map<Index, Term> BlockLowering::lowerRates(const Declaration& evolve) {
    takesRates_ = true;
    carryOut(evolve.body, {program_.graph.truth(true)});
    requireNoDiscard();
    return written_;
}

void BlockLowering::requireNoDiscard() {
    if (const auto discard = assignments_.firstDiscard()) {
        throw DiscardError(source_, *discard);
    }
}

Stage BlockLowering::lowerStart(const Declaration& declaration, const Field& field) {
    shape_ = field.shape;
    for (Index element = 0; element < field.elements; ++element) {
        expressions_.inScope([&] {
            expressions_.bind(declaration.index,
                              math_.whole(field.firstElement.value_or(0) + element));
            written_[field.firstComponent + element] =
                declaration.values.empty() ? math_.converted(math_.whole(0), typeOf(field.storage))
                                           : stored(field, declaration.values[0]);
        });
    }
    return finish(declaration.name.place, Moment::ofStart());
}

Stage BlockLowering::finish(Place place, const Moment& moment) {
    FaultNode fault;
    for (const auto& [component, term] : written_) {
        fault = math_.firstOf(fault, term.fault);
    }
    return expressions_.at(
        place, [&] { return expressions_.hostValues().stageOf(shape_, written_, fault, moment); });
}

Term BlockLowering::stored(const Field& field, const Expression& expression) {
    const Term term = expressions_.value(expression);
    if (typeOf(field.storage) == Type::Integer && math_.typeOfTerm(term) >= Type::F32) {
        source_.fail(expression.token.place, field.name + " holds whole numbers: use int(...)");
    }
    Term result = math_.converted(term, typeOf(field.storage));
    result.id = field.storage == Storage::F16 && !takesRates_
                    ? program_.graph.apply(Op::ToF16, {result.id})
                    : result.id;
    return result;
}

Term BlockLowering::domainOf(const Declaration& step) {
    if (!step.ranges.empty() && std::ssize(step.ranges) != program_.dimensions) {
        throw InputError("a box needs one range for each axis");
    }
    Term inside{program_.graph.truth(true)};
    Term parity = math_.whole(0);
    for (int axis = 0; axis < program_.dimensions; ++axis) {
        const Term coordinate{program_.graph.leaf(Op::Coordinate, Type::Integer, axis)};
        parity = math_.binary(Op::Add, parity, coordinate);
        if (!step.ranges.empty()) {
            const auto bound = [&](const Expression& end) {
                return math_.whole(expressions_.wholeConstant(end, -kSideLimit, kSideLimit));
            };
            inside = math_.both(
                inside, math_.binary(Op::AtMost, bound(step.ranges[axis].first), coordinate));
            inside = math_.both(
                inside, math_.binary(Op::AtMost, coordinate, bound(step.ranges[axis].last)));
        }
    }
    for (const Token& colour : step.words) {
        const Term odd = math_.call("mod", {parity, math_.whole(2)}, colour.place).value();
        inside = math_.both(
            inside, math_.binary(Op::Equal, odd, math_.whole(colour.text == "red" ? 0 : 1)));
    }
    return inside;
}

void BlockLowering::carryOut(const std::vector<Statement>& statements, const Term& guard) {
    expressions_.inScope([&] {
        for (const Statement& statement : statements) {
            expressions_.at(statement.name.place, [&] { carryOut(statement, guard); });
        }
    });
}

void BlockLowering::carryOut(const Statement& statement, const Term& guard) {
    if (statement.range) {
        expressions_.forEach(statement.name, statement.range->first, statement.range->last,
                             [&] { carryOut(statement.body, guard); });
    } else if (statement.kind == Statement::Kind::Let) {
        expressions_.bind(statement.name, expressions_.value(statement.value));
    } else if (statement.kind != Statement::Kind::If) {
        assign(statement, guard);
    } else {
        const Term condition = expressions_.value(statement.value);
        for (const bool holds : {true, false}) {
            const Term taken = holds ? condition : math_.opposite(condition);
            if (taken.id != program_.graph.truth(false) || taken.fault) {
                assignments_.within(condition.id, holds, [&] {
                    carryOut(holds ? statement.body : statement.otherwise,
                             math_.both(guard, taken));
                });
            }
        }
    }
}

void BlockLowering::assign(const Statement& statement, const Term& guard) {
    const Field& field = expressions_.fieldNamed(statement.name);
    program_.requireStored(field.firstComponent);
    if ((statement.kind == Statement::Kind::Rate) != takesRates_) {
        throw InputError(fmt::format(
            takesRates_
                ? fmt::runtime("evolve takes rates: write {0}' = ..., or set {0} in a step block")
                : fmt::runtime("a rate such as {0}' belongs in an evolve block"),
            field.name));
    }
    if (takesRates_ && isWhole(field.storage)) {
        throw InputError(field.name +
                         " holds whole numbers, and so has no rate: make it f32 or f64");
    }
    if (field.firstElement.has_value() != statement.element.has_value()) {
        throw InputError(field.name + (statement.element ? " is not an array"
                                                         : " is an array: say which element"));
    }
    if (!written_.empty() && shape_ != field.shape) {
        throw InputError(
            field.name +
            " has another shape than the fields before it, and needs a step block of its own");
    }
    shape_ = field.shape;
    const Index component = expressions_.componentOf(field, statement.element);
    const Term unchanged = takesRates_ ? math_.converted(math_.whole(0), typeOf(field.storage))
                                       : expressions_.present(field, component);
    Term& written = written_.try_emplace(component, unchanged).first->second;
    written = math_.choose(guard, stored(field, statement.value), written);
    assignments_.add(statement, component);
}

} // namespace tessera::stencil
