#pragma once

#include "distribute/leader.h"
#include "kinds/stencils/stencil_simulation.h"

namespace tessera {

/// Fields whose blocks are on a team's ranks. It holds no cells itself.
class PartitionedFields : public stencil::StencilSimulation {
public:
    /// `ranks` says how each runs its block.
    PartitionedFields(std::shared_ptr<Leader> leader, const FieldModel& model,
                      const FieldCutting& cutting, const Execution& execution,
                      std::vector<Execution> ranks);
    ~PartitionedFields() override;

    Index preferredSteps() const final;
    /// Of all ranks together.
    MemoryUse memory() const final;
    Cells read(const FieldPiece& piece) const final;
    void write(const FieldPiece& piece, const Cells& cells) final;
    Survey survey(Index layer, bool withChecksum) const final;
    std::vector<FieldPart> parts() const final;

    const FieldCut& cut() const;
    /// Moves the cells to other blocks. If that throws InputError, nothing has changed.
    void recut(const FieldCutting& cutting);

protected:
    /// After each order to advance, with what it cost each rank.
    virtual void stepped(double /*seconds*/, std::span<const BlockCosts> /*costs*/) {}

private:
    class Blocks;

    std::optional<stencil::Failure> runStartStage(Index stage) final;
    std::optional<stencil::Failure> runSteps(Index first, Index count) final;
    std::vector<stencil::Tally> tally(Index reduction, const stencil::Call& call) const final;
    void paint(Index layer, const Projection& projection, Residence residence,
               Samples& samples) const final;

    std::shared_ptr<Leader> leader_;
    FieldRecipe recipe_;
    std::vector<Execution> ranks_;
    std::unique_ptr<Blocks> blocks_;
};

} // namespace tessera
