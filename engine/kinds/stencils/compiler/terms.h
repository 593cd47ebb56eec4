#pragma once

#include "kinds/stencils/compiler/large_numbers.h"
#include "kinds/stencils/compiler/program.h"

namespace tessera::stencil {

/// The value of an expression, and what may go wrong on the way to it. A fault travels with the
/// value, so it counts only in the cells where that is used.
struct Term {
    NodeId id = 0;
    /// A real is firm if a field or a conversion has fixed its precision. Others are doubles, until
    /// they meet a firm one and take its type.
    bool firm = false;
    FaultNode fault;
    /// Of a whole power or constant that may pass 64 bits. It then serves as a real, and is a fault
    /// only if it must stay whole.
    std::optional<Overflow> overflow;
    /// Of a constant that does pass them.
    std::shared_ptr<const Large> exact;
};

/// Makes terms, converts them and chooses between them. It throws InputError for types that do not
/// suit.
class TermBuilder {
public:
    explicit TermBuilder(Program& program) : program_(program), graph_(program.graph) {}

    Term whole(Index value) { return {graph_.whole(value)}; }
    Term real(double value) { return {graph_.real(value)}; }
    Type typeOfTerm(const Term& a) const { return graph_[a.id].type; }
    void requireTruth(const Term& a) const;

    /// For operands that have no overflow.
    Term binary(Op op, Term a, Term b);
    Term choose(const Term& condition, Term yes, Term no);
    Term both(const Term& a, const Term& b);
    Term opposite(const Term& a);
    /// To a real, or from a truth or a whole number to a whole one that must fit 64 bits.
    Term converted(const Term& a, Type type);
    Term shifted(const Term& a, const Triple& offset);

    /// The one that is set, or where both are, `a`'s.
    FaultNode firstOf(FaultNode a, FaultNode b);
    /// A fault that happens unless a condition holds.
    FaultNode unless(NodeId condition, Place place, std::string_view cause);

protected:
    Program& program() const { return program_; }
    Graph& graph() const { return graph_; }
    void requireNumber(const Term& a) const;
    /// Converts both to the type that they share.
    void match(Term& a, Term& b);
    Term asReal(const Term& a);
    Term unary(Op op, const Term& a);
    /// Where a fault's node is 0.
    NodeId isClear(NodeId fault);

private:
    FaultNode chosenFault(NodeId condition, FaultNode yes, FaultNode no);
    FaultNode unlessZero(NodeId fault);
    NodeId inType(const Term& a, Type type);

    Program& program_;
    Graph& graph_;
    std::map<std::pair<Place, std::string_view>, Index> faultNumbers_;
};

} // namespace tessera::stencil
