#pragma once

#include "kinds/automata/blocks/block.h"
#include "kinds/stencils/blocks/field_cut.h"
#include "kinds/stencils/field_model.h"
#include "kinds/stencils/local_simulation.h"

#include <exception>

namespace tessera {

/// One rank's part of a grid of fields, with a halo that lasts for a round of steps. All ranks must
/// advance and refresh together. One that fails goes on exchanging, so that none is left
/// waiting, and throws at the end.
class FieldBlock {
public:
    FieldBlock(const FieldRecipe& recipe, const FieldCutting& cutting, Team& team,
               const Execution& execution);

    stencil::LocalSimulation& fields() const { return *own_; }

    /// Gives halos to these components.
    void refresh(const std::set<Index>& components);
    std::optional<stencil::Failure> advance(Index first, Index count, BlockCosts& costs);

    /// In the whole grid's coordinates.
    Cells read(const FieldPiece& piece) const { return own_->read(local(piece)); }
    void write(const FieldPiece& piece, const Cells& cells) { own_->write(local(piece), cells); }

private:
    FieldBlock(const stencil::Program& whole, const FieldCutting& cutting, Team& team,
               const Execution& execution);

    Triple originOf(Index layer) const;
    FieldPiece local(const FieldPiece& piece) const {
        return {piece.layer, piece.box.from(originOf(piece.layer))};
    }
    /// The cells beside a cut: its own, or those of its halo.
    std::vector<FieldPiece> bandOf(const std::set<Index>& components, int axis, int side,
                                   bool own) const;
    void exchange(const std::set<Index>& components, BlockCosts& costs);
    void exchangeAlong(int axis, const std::set<Index>& components, BlockCosts& costs);
    void unlessFailed(const std::function<void()>& work);
    void throwIfFailed();

    Team& team_;
    FieldCut cut_;
    stencil::Placement placement_;
    std::unique_ptr<stencil::LocalSimulation> own_;
    std::exception_ptr error_;
};

} // namespace tessera
