#pragma once

#include "distribute/block.h"
#include "kinds/stencils/blocks/field_cut.h"
#include "kinds/stencils/local_simulation.h"

#include <exception>

namespace tessera {

/// One rank's block of a grid of fields, with a halo that lasts for a round. All ranks must advance
/// and refresh together. A rank that fails goes on exchanging, so that none is left waiting, and
/// throws at the end.
class FieldBlock final : public Block {
public:
    FieldBlock(const stencil::Program& whole, const Cutting& cutting, Team& team,
               const Execution& execution);

    BlockStatus status() const override;
    BlockCosts advance(Message& details, Message& answer) override;
    void obey(Order order, Message& details, Message& answer) override;

private:
    /// Every order starts with the settings, and then its subject: a stage, a step, a layer or a
    /// reduction.
    Index takeSubject(Message& details);
    Triple originOf(Index layer) const;
    /// From the whole grid's coordinates.
    FieldPiece local(const FieldPiece& piece) const {
        return {piece.layer, piece.box.from(originOf(piece.layer))};
    }
    /// The strip beside a cut: the block's own cells there, or those of its halo.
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
