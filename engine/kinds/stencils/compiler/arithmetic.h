#pragma once

#include "kinds/stencils/compiler/terms.h"

namespace tessera::stencil {

/// The language's operators and functions.
class Arithmetic : public TermBuilder {
public:
    using Terms = std::vector<Term>;
    using TermBuilder::TermBuilder;

    /// Returns nothing if no operator or function has this name. Its faults are told at `place`.
    std::optional<Term> call(std::string_view name, const Terms& arguments, Place place);
    static std::vector<std::string> functionNames();

    /// A whole product over the grid, from its lowest 64 bits and its value as a real.
    Term wholeProduct(NodeId wrapped, NodeId real, Place place);

    /// By an index that is no constant. `first` is that of the table's first entry.
    Term entryOf(std::span<const Term> table, Index first, const Term& given, Place place);

    /// That of the mode that has the cell's place in a spectrum.
    Term waveNumber(Index axis);

    /// Whether anything so far has depended on the spacing.
    bool hasUsedSpacing() const { return hasUsedSpacing_; }
    /// The calls of `random` so far.
    Index randomSites() const { return randomSites_; }

private:
    struct Function;

    static const std::vector<Function>& functions();
    Term apply(std::string_view name, const Terms& arguments);
    /// For whole constants, which never wrap round.
    std::optional<Term> folded(Op op, const Terms& arguments);
    std::optional<Term> scaledConstant(const Term& factor, const Term& large);
    Term despiteOverflow(const Function& function, const Terms& arguments);
    /// The most that a whole node's size can be, looking so many operations deep.
    double boundOn(NodeId id, int depth) const;

    Term least(const Term& a, const Term& b);
    Term most(const Term& a, const Term& b);
    Term floorOf(const Term& a);
    Term truncated(const Term& a);
    Term quotient(const Term& a, const Term& b);
    Term flooredQuotient(Term a, Term b);
    Term remainder(Term a, Term b);
    Term power(const Term& base, const Term& exponent);
    Term wholePower(const Term& base, Index exponent);
    Term realPower(const Term& base, const Term& exponent);
    Term sign(const Term& a);
    Term nearest(const Term& a);
    Term onBits(Op op, const Term& a, const Term& b);
    Term random();
    Term normal();

    // In equations/derivatives.cpp.
    Term spacingAlong(Index axis);
    Term position(const Term& coordinate);
    Term beside(const Term& a, int axis, Index distance);
    Term laplacian(const Term& a);
    Term slope(const Term& a, int axis);

    /// Of the call that is being made.
    Place place_ = 0;
    Index randomSites_ = 0;
    bool hasUsedSpacing_ = false;
};

} // namespace tessera::stencil
