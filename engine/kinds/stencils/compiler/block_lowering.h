#pragma once

#include "kinds/stencils/compiler/assignments.h"
#include "kinds/stencils/compiler/expressions.h"

namespace tessera::stencil {

/// An assignment that a later one always discards.
class DiscardError : public SourceError {
public:
    DiscardError(const SourceText& source, const Assignments::Discard& discard);

    /// Where the later one is in the text.
    Place laterBegin;
    Place laterEnd;
};

/// Writes out one `step` block, or one field's start values, as a stage.
class BlockLowering {
public:
    BlockLowering(const SourceText& source, Program& program, Expressions& expressions)
        : source_(source), program_(program), expressions_(expressions),
          math_(expressions.arithmetic()), assignments_(program.graph) {}

    /// It writes nothing if the block assigns nothing.
    Stage lowerStep(const Declaration& step);
    Stage lowerStart(const Declaration& declaration, const Field& field);
    /// An `evolve`'s rates, by component. Their fields have one shape.
    std::map<Index, Term> lowerRates(const Declaration& evolve);

private:
    /// Where a block applies.
    Term domainOf(const Declaration& step);
    void carryOut(const std::vector<Statement>& statements, const Term& guard);
    void carryOut(const Statement& statement, const Term& guard);
    void assign(const Statement& statement, const Term& guard);
    Term stored(const Field& field, const Expression& expression);
    Stage finish(Place place, const Moment& moment);
    void requireNoDiscard();

    const SourceText& source_;
    Program& program_;
    Expressions& expressions_;
    Arithmetic& math_;
    Assignments assignments_;
    Shape shape_;
    bool takesRates_ = false;
    /// By component.
    std::map<Index, Term> written_;
};

} // namespace tessera::stencil
