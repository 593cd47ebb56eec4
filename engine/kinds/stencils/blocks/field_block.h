#pragma once

#include "distribute/block.h"
#include "kinds/stencils/blocks/halo_exchange.h"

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
    /// One for each axis that is cut. Each takes in the halos of those before it, so that corners
    /// need no parcels.
    std::vector<HaloExchange> exchangesOf(const std::set<Index>& components);
    void trade(HaloExchange& halos, BlockCosts& costs);
    void exchange(std::span<HaloExchange> exchanges, BlockCosts& costs);
    std::optional<stencil::Failure> runRound(Index first, Index count, BlockCosts& costs);
    /// Lends a layer's cells without their halo, or zeros if the device has failed.
    void lendOwn(Index layer, stencil::Loan loan, const stencil::Borrower& use);
    void unlessFailed(const std::function<void()>& work);
    void throwIfFailed();

    Team& team_;

    FieldCut cut_;
    stencil::Placement placement_;
    std::unique_ptr<stencil::LocalSimulation> own_;
    /// Of what a step writes.
    std::vector<HaloExchange> afterRounds_;
    std::optional<stencil::Spectra> spectra_;
    std::exception_ptr error_;
};

} // namespace tessera
