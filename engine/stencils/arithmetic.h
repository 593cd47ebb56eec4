#pragma once

#include "stencils/program.h"

namespace tessera::stencil {

/// The value of an expression.
struct Term {
    NodeId id = 0;
    /// A real is firm if a field or a conversion has fixed its precision. Others are doubles, until
    /// they meet a firm one and take its type.
    bool firm = false;
};

/// The language's types, operators and functions. It throws InputError for operands that do not
/// suit.
class Arithmetic {
public:
    using Terms = std::vector<Term>;

    explicit Arithmetic(Program& program) : program_(program), graph_(program.graph) {}

    /// Nothing if no operator or function has this name.
    std::optional<Term> call(std::string_view name, const Terms& arguments);
    static std::vector<std::string> functionNames();

    Term binary(Op op, Term a, Term b);
    Term choose(Term condition, Term yes, Term no);
    Term both(Term a, Term b);
    Term opposite(Term a);
    Term converted(Term a, Type type);
    Term whole(Index value) { return {graph_.whole(value)}; }
    Term real(double value) { return {graph_.real(value)}; }
    Type typeOfTerm(Term a) const { return graph_[a.id].type; }
    void requireTruth(Term a) const;

private:
    struct Function;
    static const std::vector<Function>& functions();

    void requireNumber(Term a) const;
    /// Converts both to the type that they share.
    void match(Term& a, Term& b);
    Term asReal(Term a);
    Term unary(Op op, Term a);
    Term inDoubles(NodeId (*function)(Graph&, NodeId), Term a);
    Term least(Term a, Term b);
    Term most(Term a, Term b);
    Term floorOf(Term a);
    Term quotient(Term a, Term b);
    Term flooredQuotient(Term a, Term b);
    Term remainder(Term a, Term b);
    Term power(Term base, Term exponent);
    Term beside(Term a, int axis, Index distance);
    Term laplacian(Term a);
    Term slope(Term a, int axis);
    Term random();

    Program& program_;
    Graph& graph_;
    Index randomSites_ = 0;
};

} // namespace tessera::stencil
