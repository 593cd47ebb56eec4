#pragma once

#include "kinds/automata/blocks/block_set.h"
#include "model/snapshot_format.h"

namespace tessera {

/// A bounded grid whose blocks are on a team's ranks. It holds no cells itself.
class PartitionedSimulation : public GridSimulation {
public:
    /// `ranks` says how each runs its block.
    PartitionedSimulation(std::shared_ptr<Leader> leader, const Model& model, const Grid& grid,
                          const Cutting& cutting, const Execution& execution,
                          std::vector<Execution> ranks);

    Index preferredSteps() const final;
    /// Of all ranks together.
    MemoryUse memory() const final;
    void sample(const Viewport& viewport, Residence residence, Samples& samples) const final;
    Bitmap read(const Region& region) const final;
    Census census() const final;
    std::vector<GridPart> parts() const final;

    /// Moves the cells to other blocks. If that throws InputError, nothing has changed.
    void recut(const Cutting& cutting);

    /// Each rank writes, or reads, only its own pieces. Saving is atomic.
    void saveSnapshot(const std::filesystem::path& path, const PatternSource& source) const;
    void loadSnapshot(const std::filesystem::path& path, std::span<const snapshot::Span> pieces);

protected:
    /// After each order to advance, with what it cost each rank.
    virtual void stepped(double /*seconds*/, std::span<const BlockCosts> /*costs*/) {}

private:
    void writeCells(const Bitmap& cells) final;
    void fillCells(const Region& region, const Soup& soup) final;
    Index advanceSome(Index steps, const Interrupt& interrupt) final;
    std::unique_ptr<BlockSet> cutAs(const Cutting& cutting);

    std::shared_ptr<Leader> leader_;
    std::shared_ptr<const Model> model_;
    std::vector<Execution> ranks_;
    std::unique_ptr<BlockSet> blocks_;
    /// In one order. It is tuned so that an interrupt is heard soon.
    Index passes_ = 1;
};

/// How each rank of the `mpi` backend runs its block.
std::vector<Execution> executionsOfRanks(const Execution& execution, int ranks);

std::unique_ptr<PartitionedSimulation> makeRankSimulation(const std::shared_ptr<Leader>& leader,
                                                          const Model& model, const Grid& grid,
                                                          Size blocks, const Execution& execution);

} // namespace tessera
