#include "kinds/automata/blocks/partitioned_simulation.h"

#include "base/files.h"
#include "base/stopwatch.h"
#include "kinds/automata/blocks/block_samples.h"

#include <utility>

namespace tessera {

PartitionedSimulation::PartitionedSimulation(std::shared_ptr<Leader> leader, const Model& model,
                                             const Grid& grid, const Cutting& cutting,
                                             const Execution& execution,
                                             std::vector<Execution> ranks)
    : GridSimulation(grid, static_cast<int>(model.states().size()), execution),
      leader_(std::move(leader)), model_(model.on(model.grid())), ranks_(std::move(ranks)),
      blocks_(cutAs(cutting)) {
    ownTimings().compile = blocks_->status().compileSeconds;
}

std::unique_ptr<BlockSet> PartitionedSimulation::cutAs(const Cutting& cutting) {
    return std::make_unique<BlockSet>(*leader_, *model_, shape(), cutting, ranks_);
}

void PartitionedSimulation::recut(const Cutting& cutting) {
    std::unique_ptr<BlockSet> next = cutAs(cutting);
    next->inherit(*blocks_);
    passes_ = ceilDiv(passes_ * preferredSteps(), next->status().passSteps);
    blocks_ = std::move(next);
}

Index PartitionedSimulation::preferredSteps() const {
    return blocks_->status().passSteps;
}

MemoryUse PartitionedSimulation::memory() const {
    return blocks_->status().memory;
}

std::vector<GridPart> PartitionedSimulation::parts() const {
    std::vector<GridPart> parts;
    for (int rank = 0; rank < leader_->size(); ++rank) {
        if (const Region block = blocks_->cut().block(rank); !block.empty()) {
            parts.push_back({block, ranks_[rank].backend});
        }
    }
    return parts;
}

Index PartitionedSimulation::advanceSome(Index steps, const Interrupt& /*interrupt*/) {
    const Index round = blocks_->status().roundSteps;
    const Index wanted = passes_ * preferredSteps();
    const Index made = std::min(steps, wanted > round ? wanted - wanted % round : wanted);
    const Stopwatch spent;
    std::vector<BlockCosts> costs;
    for (Message& answer :
         blocks_->ask(Order::Advance, [&](int) { return Message::of(generation(), made); })) {
        costs.push_back(answer.empty() ? BlockCosts{} : answer.take<BlockCosts>());
        addWork(costs.back().work);
    }
    const double seconds = spent.seconds();
    if (seconds > 2 * leader_->orderSeconds()) {
        passes_ = ceilDiv(passes_, 2);
    } else if (seconds < leader_->orderSeconds() && made < steps) {
        passes_ *= 2;
    }
    // The slowest rank sets the pace. The rest of the time that has passed went on halos.
    const double stepping = std::ranges::max(costs, {}, &BlockCosts::stepping).stepping;
    ownTimings().evolve += stepping;
    ownTimings().halo += seconds - stepping;
    stepped(seconds, costs);
    return made;
}

void PartitionedSimulation::sample(const Viewport& viewport, Residence /*residence*/,
                                   Samples& samples) const {
    std::vector<Message> parts = blocks_->ask(Order::Sample, Message::of(extent(), viewport));
    for (Message& part : parts) {
        part = Message(part.take<std::string>());
    }
    samples.viewport = viewport;
    samples.holdsStates = stateCount() > 2 && viewport.stride == 1;
    samples.onDevice = false;
    samples.host = joinSamples(parts, extent(), viewport);
}

Bitmap PartitionedSimulation::read(const Region& region) const {
    Bitmap cells = blocks_->read(region);
    cells.addPlanes(planesFor(stateCount()));
    return cells;
}

void PartitionedSimulation::writeCells(const Bitmap& cells) {
    blocks_->write(cells);
}

void PartitionedSimulation::fillCells(const Region& region, const Soup& soup) {
    blocks_->ask(Order::Fill, Message::of(region, soup));
}

Census PartitionedSimulation::census() const {
    Census whole;
    for (Message& answer : blocks_->ask(Order::Count)) {
        const auto part = answer.take<Census>();
        whole = {whole.population + part.population, whole.checksum + part.checksum,
                 whole.bounds.united(part.bounds)};
    }
    return whole;
}

void PartitionedSimulation::saveSnapshot(const std::filesystem::path& path,
                                         const PatternSource& source) const {
    AtomicFile file(path);
    const std::string header = snapshot::headerRecord(source);
    file.write(header);

    std::vector<snapshot::Entry> entries;
    Index end = std::ssize(header);
    const std::string unfinished = std::filesystem::absolute(file.temporaryPath());
    // A few pieces from each rank in turn, so that none keeps a second copy of its block.
    bool more = true;
    for (Index turn = 0; std::exchange(more, false); ++turn) {
        std::vector<Index> starts;
        for (Message& answer : blocks_->ask(Order::PackSnapshot, Message::of(source.box, turn))) {
            for (const auto& [region, offset] : answer.take<std::vector<snapshot::Entry>>()) {
                entries.push_back({region, end + offset});
            }
            starts.push_back(std::exchange(end, end + answer.take<Index>()));
            more = answer.take<bool>() || more;
        }
        auto start = starts.begin();
        blocks_->ask(Order::WriteSnapshot, [&](int) { return Message::of(unfinished, *start++); });
    }
    file.seek(end);
    file.write(snapshot::directoryRecord(entries, end));
    file.commit();
}

void PartitionedSimulation::loadSnapshot(const std::filesystem::path& path,
                                         std::span<const snapshot::Span> pieces) {
    blocks_->ask(Order::ReadSnapshot, [&](int rank) {
        std::vector<snapshot::Span> own;
        std::ranges::copy_if(pieces, std::back_inserter(own), [&](const snapshot::Span& piece) {
            return !piece.entry.region.intersected(blocks_->cut().block(rank)).empty();
        });
        return Message::of(std::filesystem::absolute(path).string(), own);
    });
}

std::vector<Execution> executionsOfRanks(const Execution& execution, int ranks) {
    Execution ofRank = execution;
    ofRank.backend = execution.cluster.backend;
    ofRank.threads = execution.cluster.threads;
    return {static_cast<std::size_t>(ranks), ofRank};
}

std::unique_ptr<PartitionedSimulation> makeRankSimulation(const std::shared_ptr<Leader>& leader,
                                                          const Model& model, const Grid& grid,
                                                          Size blocks, const Execution& execution) {
    return std::make_unique<PartitionedSimulation>(leader, model, grid, Cutting{blocks}, execution,
                                                   executionsOfRanks(execution, leader->size()));
}

} // namespace tessera
