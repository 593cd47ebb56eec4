#include "kinds/automata/blocks/partitioned_simulation.h"

#include "base/stopwatch.h"
#include "device/gpu.h"
#include "kinds/automata/blocks/block_samples.h"
#include "kinds/automata/blocks/grid_block.h"

namespace tessera {
namespace {

/// Orders the ranks that hold any of a region.
std::vector<Message> askAbout(const BlockSet& blocks, Order order, const Region& region,
                              const std::function<Message(const Region& part)>& detailsFor) {
    return blocks.askSome(order, [&](int rank) {
        const Region part = region.intersected(regionOf(blocks.cut().block(rank)));
        return part.empty() ? std::nullopt : std::optional(detailsFor(part));
    });
}

void writeTo(const BlockSet& blocks, const Region& piece, const Bitmap& cells) {
    askAbout(blocks, Order::Write, piece, [&](const Region& part) {
        return part == cells.region() ? messageOf(cells) : messageOf(cells.cropped(part));
    });
}

} // namespace

PartitionedSimulation::PartitionedSimulation(Sharing sharing, const Automaton& model,
                                             const Grid& grid, const Execution& execution)
    : GridSimulation(grid, model.rule()->stateCount(), execution), sharing_(std::move(sharing)),
      model_(model.on(model.grid())), blocks_(cutAs(sharing_.cutting())) {
    ownTimings().compile = blocks_->status().compileSeconds;
}

std::unique_ptr<BlockSet> PartitionedSimulation::cutAs(const Cutting& cutting) const {
    const Decomposition cut(shape(), cutting, sharing_.leader->size(), model_->radius());
    return std::make_unique<BlockSet>(sharing_, *model_, cutting, cut, Message::of(shape()));
}

/// Only the cells that change ranks pass through the leader.
void PartitionedSimulation::recut(const Cutting& cutting) {
    std::unique_ptr<BlockSet> next = cutAs(cutting);
    next->askAll(Order::Inherit, Message::of(blocks_->number()));
    for (const int to : next->cut().holders()) {
        for (const int from : blocks_->cut().holders()) {
            const Region moving =
                regionOf(next->cut().block(to)).intersected(regionOf(blocks_->cut().block(from)));
            for (const Region& piece : piecesOf(from == to ? Region{} : moving)) {
                writeTo(*next, piece, read(piece));
            }
        }
    }
    passes_ = ceilDiv(passes_ * preferredSteps(), next->status().passSteps);
    blocks_ = std::move(next);
}

/// A new block that found the old one in its way would be streamed.
void PartitionedSimulation::makeRoomOnGpus() {
    const std::vector<Backend>& devices = execution().devices;
    const auto cpu = std::ranges::find(devices, Backend::OpenMp);
    const auto gpus = std::ranges::count(devices, Backend::Cuda);
    if (gpus > 0 && cpu != devices.end() && 3 * memory().device > gpus * gpu().memory) {
        std::vector<double> shares(devices.size());
        shares[cpu - devices.begin()] = 1;
        recut({.shares = shares});
    }
}

Index PartitionedSimulation::advanceSome(Index steps, const Interrupt& /*interrupt*/) {
    const Index round = blocks_->status().roundSteps;
    const Index wanted = passes_ * preferredSteps();
    const Index made = std::min(steps, wanted > round ? wanted - wanted % round : wanted);
    const Stopwatch spent;
    const std::vector<BlockCosts> costs = blocks_->advance(Message::of(clock(), made));
    for (const BlockCosts& block : costs) {
        addWork(block.work);
    }
    const double seconds = spent.seconds();
    if (seconds > 2 * sharing_.leader->orderSeconds()) {
        passes_ = ceilDiv(passes_, 2);
    } else if (seconds < sharing_.leader->orderSeconds() && made < steps) {
        passes_ *= 2;
    }
    // The slowest rank sets the pace. The rest of the time that has passed went on halos.
    const double stepping = std::ranges::max(costs, {}, &BlockCosts::stepping).stepping;
    ownTimings().evolve += stepping;
    ownTimings().halo += seconds - stepping;
    sharing_.tune(seconds, costs, [this](const Cutting& cutting) {
        const ScopedTimer timer(ownTimings().halo);
        makeRoomOnGpus();
        recut(cutting);
    });
    return made;
}

void PartitionedSimulation::sample(const Viewport& viewport, Residence /*residence*/,
                                   Samples& samples) const {
    std::vector<Message> parts = blocks_->askAll(Order::Sample, Message::of(extent(), viewport));
    samples.viewport = viewport;
    samples.holdsStates = stateCount() > 2 && viewport.stride == 1;
    samples.onDevice = false;
    samples.host = joinSamples(parts, extent(), viewport, planesFor(stateCount()));
}

Bitmap PartitionedSimulation::read(const Region& region) const {
    Bitmap cells(region, planesFor(stateCount()));
    for (const Region& piece : piecesOf(region.intersected(extent()))) {
        for (Message& answer : askAbout(*blocks_, Order::Read, piece, Message::of<Region>)) {
            if (Bitmap part = answer.empty() ? Bitmap() : takeBitmap(answer);
                part.region() == region) {
                cells = std::move(part);
            } else {
                cells.paste(part);
            }
        }
    }
    return cells;
}

void PartitionedSimulation::writeCells(const Bitmap& cells) {
    for (const Region& piece : piecesOf(cells.region().intersected(extent()))) {
        writeTo(*blocks_, piece, cells);
    }
}

void PartitionedSimulation::fillCells(const Region& region, const Soup& soup) {
    blocks_->askAll(Order::Fill, Message::of(region, soup));
}

Census PartitionedSimulation::census() const {
    Census whole;
    for (Message& answer : blocks_->askAll(Order::Count)) {
        const auto part = answer.take<Census>();
        whole = {whole.population + part.population, whole.checksum + part.checksum,
                 whole.bounds.united(part.bounds)};
    }
    return whole;
}

bool PartitionedSimulation::saveFromRanks(SnapshotWriter& writer) const {
    const bool sharesFiles = sharing_.leader->sharesFiles();
    const Region live = sharesFiles ? census().bounds : Region{};
    // A few pieces from each rank in turn, so that none keeps a second copy of its block.
    bool more = sharesFiles;
    for (Index turn = 0; std::exchange(more, false); ++turn) {
        std::vector<Index> starts;
        for (Message& answer : blocks_->askAll(Order::PackSnapshot, Message::of(live, turn))) {
            const auto entries = answer.take<std::vector<DirectoryEntry>>();
            starts.push_back(writer.leaveRoom(entries, answer.take<Index>()));
            more = answer.take<bool>() || more;
        }
        auto start = starts.begin();
        blocks_->askSome(Order::WriteSnapshot, [&](int) {
            return Message::of(writer.unfinishedPath().string(), *start++);
        });
    }
    return sharesFiles;
}

bool PartitionedSimulation::loadOnRanks(const std::filesystem::path& snapshot) {
    if (sharing_.leader->sharesFiles()) {
        blocks_->askAll(Order::ReadSnapshot,
                        Message::of(absolute(snapshot).string(), readDirectory(snapshot)));
    }
    return sharing_.leader->sharesFiles();
}

} // namespace tessera
