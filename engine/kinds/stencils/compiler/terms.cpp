#include "kinds/stencils/compiler/terms.h"

#include "kinds/stencils/compiler/shifting.h"

namespace tessera::stencil {

void TermBuilder::requireTruth(const Term& a) const {
    if (typeOfTerm(a) != Type::Truth) {
        throw InputError("expected a condition, such as u > 0, not a number");
    }
}

void TermBuilder::requireNumber(const Term& a) const {
    if (typeOfTerm(a) == Type::Truth) {
        throw InputError("expected a number, not a condition: int(...) makes it 0 or 1");
    }
}

NodeId TermBuilder::isClear(NodeId fault) {
    return graph_.apply(Op::Equal, {fault, graph_.whole(0)});
}

FaultNode TermBuilder::unlessZero(NodeId fault) {
    return fault == graph_.whole(0) ? FaultNode() : fault;
}

FaultNode TermBuilder::chosenFault(NodeId condition, FaultNode yes, FaultNode no) {
    if (yes == no) {
        return yes;
    }
    const NodeId none = graph_.whole(0);
    return unlessZero(graph_.apply(Op::Select, {condition, yes.value_or(none), no.value_or(none)}));
}

FaultNode TermBuilder::firstOf(FaultNode a, FaultNode b) {
    if (!a || !b) {
        return a ? a : b;
    }
    return chosenFault(isClear(*a), b, a);
}

FaultNode TermBuilder::unless(NodeId condition, Place place, std::string_view cause) {
    const auto [known, isNew] =
        faultNumbers_.try_emplace({place, cause}, std::ssize(program_.faults) + 1);
    if (isNew) {
        program_.faults.push_back({place, cause});
    }
    return chosenFault(condition, std::nullopt, graph_.whole(known->second));
}

NodeId TermBuilder::inType(const Term& a, Type type) {
    const NodeId plain = graph_.converted(a.id, type);
    return a.overflow && type != Type::Integer
               ? graph_.apply(Op::Select, {isClear(a.overflow->fault), plain,
                                           graph_.converted(a.overflow->real, type)})
               : plain;
}

void TermBuilder::match(Term& a, Term& b) {
    requireNumber(a);
    requireNumber(b);
    const Type type =
        a.firm == b.firm ? std::max(typeOfTerm(a), typeOfTerm(b)) : typeOfTerm(a.firm ? a : b);
    const bool firm = a.firm || b.firm;
    if (type != Type::Integer) {
        a = {inType(a, type), firm, a.fault};
        b = {inType(b, type), firm, b.fault};
    }
}

Term TermBuilder::converted(const Term& a, Type type) {
    const Term number = typeOfTerm(a) == Type::Truth ? choose(a, whole(1), whole(0)) : a;
    const bool mustFit = number.overflow && type == Type::Integer;
    return {inType(number, type), type != Type::Integer,
            mustFit ? firstOf(number.fault, number.overflow->fault) : number.fault};
}

Term TermBuilder::asReal(const Term& a) {
    requireNumber(a);
    return a.firm ? a : Term{inType(a, Type::F64), false, a.fault};
}

Term TermBuilder::unary(Op op, const Term& a) {
    requireNumber(a);
    return {graph_.apply(op, {a.id}), a.firm, a.fault};
}

Term TermBuilder::binary(Op op, Term a, Term b) {
    match(a, b);
    const NodeId id = graph_.apply(op, {a.id, b.id});
    return {id, a.firm && graph_[id].type != Type::Truth, firstOf(a.fault, b.fault)};
}

Term TermBuilder::choose(const Term& condition, Term yes, Term no) {
    requireTruth(condition);
    if (typeOfTerm(yes) == Type::Truth) {
        requireTruth(no);
    } else {
        match(yes, no);
    }
    const auto either = [&](NodeId a, NodeId b) {
        return graph_.apply(Op::Select, {condition.id, a, b});
    };
    const auto overflowOf = [](const Term& a) {
        return a.overflow ? a.overflow->fault : FaultNode();
    };
    Term chosen{either(yes.id, no.id), yes.firm,
                firstOf(condition.fault, chosenFault(condition.id, yes.fault, no.fault))};
    if (const FaultNode overflows = chosenFault(condition.id, overflowOf(yes), overflowOf(no))) {
        chosen.overflow = {*overflows, either(inType(yes, Type::F64), inType(no, Type::F64))};
    }
    return chosen;
}

Term TermBuilder::both(const Term& a, const Term& b) {
    requireTruth(b);
    return choose(a, b, {graph_.truth(false)});
}

Term TermBuilder::opposite(const Term& a) {
    return choose(a, {graph_.truth(false)}, {graph_.truth(true)});
}

Term TermBuilder::shifted(const Term& a, const Triple& offset) {
    const Shape shape = shapeOf(program_, {&a.id, 1}, true);
    const auto moved = [&](NodeId id) { return stencil::shifted(program_, id, shape, offset); };
    Term result{moved(a.id), a.firm, a.fault ? unlessZero(moved(*a.fault)) : std::nullopt};
    if (a.overflow) {
        result.overflow = {moved(a.overflow->fault), moved(a.overflow->real)};
    }
    return result;
}

} // namespace tessera::stencil
