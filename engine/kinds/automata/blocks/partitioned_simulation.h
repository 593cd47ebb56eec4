#pragma once

#include "distribute/block_set.h"
#include "kinds/automata/automaton.h"

namespace tessera {

/// A bounded grid whose blocks are on a team's ranks. It holds no cells itself.
class PartitionedSimulation final : public GridSimulation {
public:
    PartitionedSimulation(Sharing sharing, const Automaton& model, const Grid& grid,
                          const Execution& execution);

    Index preferredSteps() const override { return blocks_->status().passSteps; }
    bool isTuning() const override { return sharing_.isTuning(); }
    /// Of all ranks together.
    MemoryUse memory() const override { return blocks_->status().memory; }
    std::vector<GridPart> parts() const override { return blocks_->parts(); }
    void sample(const Viewport& viewport, Residence residence, Samples& samples) const override;
    Bitmap read(const Region& region) const override;
    Census census() const override;
    bool saveFromRanks(SnapshotWriter& writer) const override;
    bool loadOnRanks(const std::filesystem::path& snapshot) override;

    /// Moves the cells to other blocks. If that throws InputError, nothing has changed.
    void recut(const Cutting& cutting);

private:
    void writeCells(const Bitmap& cells) override;
    void fillCells(const Region& region, const Soup& soup) override;
    Index advanceSome(Index steps, const Interrupt& interrupt) override;
    std::unique_ptr<BlockSet> cutAs(const Cutting& cutting) const;
    void makeRoomOnGpus();

    Sharing sharing_;
    std::shared_ptr<const Automaton> model_;
    std::unique_ptr<BlockSet> blocks_;
    /// The passes in one order to the ranks, tuned so that an interrupt is heard soon.
    Index passes_ = 1;
};

} // namespace tessera
