// The part of FunctionLowering that reads an algorithm's statements.

#include "kinds/arrays/modelica/function_lowering.h"

#include <utility>

namespace tessera::array {

void FunctionLowering::block(const syntax::Block& statements) {
    for (const Statement& written : statements) {
        statement(written);
    }
}

void FunctionLowering::statement(const Statement& written) {
    switch (written.kind) {
    case Statement::Kind::Assign:
        return assignment(written);
    case Statement::Kind::Call:
        call(written.expressions.front());
        return;
    case Statement::Kind::If: {
        Expr condition = scalar(written.expressions.front(), Type::Boolean);
        Code yes = code_.apart([&] { block(written.blocks.front()); });
        return code_.branch(std::move(condition), std::move(yes),
                            code_.apart([&] { block(written.blocks.back()); }));
    }
    case Statement::Kind::For:
        return forLoop(written, 0);
    case Statement::Kind::Parfor:
        return parforLoop(written);
    case Statement::Kind::While:
        return whileLoop(written);
    case Statement::Kind::Break:
        if (openLoops_ == 0) {
            fail(written.place, "break leaves only a for or a while loop");
        }
        return code_.emit({Instruction::Kind::Break, written.place});
    case Statement::Kind::Return:
        if (inParfor()) {
            fail(written.place, "a parfor's iterations are independent, so none can return");
        }
        return code_.emit({Instruction::Kind::Return, written.place});
    }
}

void FunctionLowering::assignment(const Statement& written) {
    const std::span targets(written.expressions.data(), written.expressions.size() - 1);
    const Expression& source = written.expressions.back();
    if (targets.size() == 1 && targets.front().kind != Form::Blank) {
        return assign(targets.front(), source.kind == Form::Operator
                                           ? operatorCall(source, &targets.front())
                                           : value(source));
    }
    const Exprs results = source.kind == Form::Call ? call(source) : Exprs{value(source)};
    if (results.size() < targets.size()) {
        fail(source.place, "this gives only " + formatCount(std::ssize(results), "result"));
    }
    for (std::size_t at = 0; at < targets.size(); ++at) {
        if (targets[at].kind != Form::Blank) {
            assign(targets[at], results[at]);
        }
    }
}

void FunctionLowering::assign(const Expression& written, const Expr& value) {
    const Expr variable = target(written);
    if (!variable.isArray()) {
        return code_.assign(variable, as(variable.type, value, written.place));
    }
    requireRoom(*find(written.text), code_.sizesOf(fitting(variable, value, written.place)),
                written.place);
    code_.assignArray(variable.number, value, written.place);
}

void FunctionLowering::whileLoop(const Statement& written) {
    code_.emit({Instruction::Kind::Loop, written.place});
    code_.branch(make(Op::Not, scalar(written.expressions.front(), Type::Boolean)),
                 {{Instruction::Kind::Break}});
    ++openLoops_;
    block(written.blocks.front());
    --openLoops_;
    code_.emit({Instruction::Kind::EndLoop});
}

void FunctionLowering::forLoop(const Statement& written, std::size_t iterator) {
    if (iterator == written.expressions.size()) {
        ++openLoops_;
        block(written.blocks.front());
        --openLoops_;
        return;
    }
    const Domain domain = domainOf(written.expressions[iterator], written.blocks.front());
    code_.loop(domain.range, domain.place, [&](const Expr& value) {
        bind(domain, value);
        forLoop(written, iterator + 1);
        scope_.pop_back();
    });
}

void FunctionLowering::parforLoop(const Statement& written) {
    if (code_.inParallel()) {
        fail(written.place, inParfor() ? "a parfor cannot be nested: give the outer one more "
                                         "iterators, or make this a for"
                                       : "a parallel function or a kernel cannot have a parfor");
    }
    std::vector<Domain> domains;
    domains.reserve(written.expressions.size());
    for (const Expression& iterator : written.expressions) {
        domains.push_back(domainOf(iterator, written.blocks.front()));
    }
    const Index outerLoops = std::exchange(openLoops_, 0);
    readFirst_.clear();
    code_.launch(lengthsOf(domains, true), written.place, [&](const Exprs& positions) {
        within(domains, positions, [&] { block(written.blocks.front()); });
    });
    lost_.merge(std::exchange(assignedFirst_, {}));
    openLoops_ = outerLoops;
}

FunctionLowering::Domain FunctionLowering::domainOf(const Expression& iterator,
                                                    const syntax::Block& subscripted) {
    Domain domain{iterator.text, iterator.place};
    if (!iterator.operands.empty()) {
        const Expression& over = iterator.operands.front();
        if (over.kind == Form::Range) {
            domain.range = rangeOf(over);
            return domain;
        }
        domain.array = value(over);
        if (code_.rankOf(*domain.array) != 1) {
            fail(over.place, "an iterator runs over a range, such as 1:n, or a vector");
        }
        domain.range = Range::upTo(code_.kept(code_.sizeOf(*domain.array, 0)));
        return domain;
    }
    std::optional<Expr> size;
    syntax::forEachPart(subscripted, [&](const Expression& part) {
        const Binding* array = part.kind == Form::Element ? find(part.text) : nullptr;
        const Index rank = array != nullptr ? code_.rankOf(array->value) : 0;
        for (Index at = 0; at < rank && at < std::ssize(part.operands); ++at) {
            if (part.operands[at].kind != Form::Name || part.operands[at].text != iterator.text) {
                continue;
            }
            if (size) {
                file_.noteAvoidable(Op::SameSize, part.place);
                code_.requireSame(code_.sizeOf(array->value, at), *size, part.place);
            } else {
                size = code_.sizeOf(array->value, at);
            }
        }
        // An inner iterator of the same name hides this one.
        return part.kind != Form::Comprehension ||
               std::ranges::count(std::span(part.operands).subspan(1), iterator.text,
                                  &Expression::text) == 0;
    });
    if (!size) {
        fail(iterator.place, inQuotes(iterator.text) + " needs a range, as it is no subscript");
    }
    domain.range = Range::upTo(code_.kept(*size));
    return domain;
}

Exprs FunctionLowering::lengthsOf(std::vector<Domain>& domains, bool forLaunch) {
    Exprs lengths;
    for (Domain& domain : domains) {
        if (domain.array && forLaunch) {
            domain.array =
                code_.converted(*domain.array, domain.array->type, Space::Global, domain.place);
        }
        lengths.push_back(code_.kept(domain.range.length()));
    }
    return lengths;
}

void FunctionLowering::within(const std::vector<Domain>& domains, const Exprs& positions,
                              const std::function<void()>& body) {
    for (std::size_t at = 0; at < domains.size(); ++at) {
        bind(domains[at], code_.kept(domains[at].range.at(positions[at])));
    }
    body();
    scope_.resize(scope_.size() - domains.size());
}

void FunctionLowering::bind(const Domain& domain, Expr value) {
    value.place = domain.place;
    scope_.push_back(
        {domain.name, domain.array ? code_.kept(code_.element(*domain.array, {value})) : value});
}

} // namespace tessera::array
