#pragma once

#include "distribute/block_set.h"
#include "kinds/stencils/stencil_model.h"
#include "kinds/stencils/stencil_simulation.h"

#include <set>

namespace tessera {

/// Fields whose blocks are on a team's ranks. It holds no cells itself.
class PartitionedFields final : public stencil::StencilSimulation {
public:
    PartitionedFields(Sharing sharing, const StencilModel& model, const Execution& execution);

    Index preferredSteps() const override { return blocks_->status().roundSteps; }
    bool isTuning() const override { return sharing_.isTuning(); }
    /// Of all ranks together.
    MemoryUse memory() const override { return blocks_->status().memory; }
    std::vector<GridPart> parts() const override { return blocks_->parts(); }
    Cells read(const FieldPiece& piece) const override;
    void write(const FieldPiece& piece, const Cells& cells) override {
        writeTo(*blocks_, piece, cells);
    }
    Survey survey(Index layer, bool withChecksum) const override;

    /// Moves the cells to other blocks. If that throws InputError, nothing has changed.
    void recut(const Cutting& cutting);

private:
    std::optional<stencil::Failure> runStageAlone(Index stage, Index step) override;
    std::optional<stencil::Failure> runSteps(Index first, Index count) override;
    std::vector<stencil::Tally> tally(Index reduction, const stencil::Call& call) const override;
    bool orderSpectra(const stencil::SpectrumOrder& order) override;
    void paint(Index layer, const Projection& projection, Residence residence,
               Samples& samples) const override;

    std::unique_ptr<BlockSet> cutAs(const Cutting& cutting) const;
    /// How every order starts. See FieldBlock::takeSubject.
    Message about(Index subject) const;
    /// Before any order that reads halos.
    void refreshHalos() const;
    Box partOn(const BlockSet& blocks, int rank, const FieldPiece& piece) const;
    void writeTo(const BlockSet& blocks, const FieldPiece& piece, const Cells& cells);

    Sharing sharing_;
    std::shared_ptr<const StencilModel> model_;
    std::unique_ptr<BlockSet> blocks_;
    /// The layers whose halos are out of date.
    mutable std::set<Index> stale_;
};

} // namespace tessera
