#include "kinds/automata/cuda/device_simulation.h"

#include "base/stopwatch.h"
#include "base/text.h"
#include "kinds/automata/cuda/device_kernel.h"
#include "kinds/automata/kernels/word_operations.h"

namespace tessera {

DeviceSimulation::Kernels::Kernels() : module(builtInImage("cuda_grid")) {}

DeviceSimulation::DeviceSimulation(const Rule& rule, const Grid& grid, const Execution& execution)
    : GridSimulation(grid, rule.stateCount(), execution),
      layout_(grid.extent, planesFor(rule.stateCount()), rule.radius()), device_(execution) {
    // Two generations, and the lists of patches.
    constexpr double kCopies = 2.02;
    device_.requireRoom("a " + formatSize(grid.extent.size()) + " grid", kCopies * layout_.bytes());
    {
        const ScopedTimer timer(ownTimings().compile);
        kernels_ = std::make_unique<Kernels>();
    }
    for (DeviceBuffer* buffer : {&current_, &next_}) {
        *buffer = DeviceBuffer(static_cast<Index>(layout_.bytes()));
        stream_.clear(*buffer);
    }
    stream_.wait();
}

template <class... Arguments>
void DeviceSimulation::launch(GpuKernel kernel, Index items, Arguments... arguments) const {
    stream_.launch(kernel, stridingBlocks(items), kStridingThreads, current(), layout_,
                   arguments...);
}

MemoryUse DeviceSimulation::memory() const {
    return {.device = current_.size() + next_.size() + staging_.size()};
}

void DeviceSimulation::sample(const Viewport& viewport, Residence residence,
                              Samples& samples) const {
    const Index count = viewport.sampleCount();
    samples.viewport = viewport;
    samples.holdsStates = stateCount() > 2 && viewport.stride == 1;
    device_.sample(count, residence, samples, [&](std::uint8_t* values) {
        launch(samples.holdsStates ? kernels_->sampleStates : kernels_->sample, count, viewport,
               values);
    });
}

Bitmap DeviceSimulation::read(const Region& region) const {
    Bitmap cells(region, layout_.planes);
    for (const Region& piece : piecesOf(region.intersected(extent()))) {
        Bitmap part(piece, layout_.planes);
        const Index bytes = std::ssize(std::as_bytes(part.words()));
        staging_.reserve(bytes);
        launch(kernels_->pack, wordsIn(piece), piece,
               CellTarget{piece, layout_.planes, staging_.as<CellWord>()});
        stream_.download(staging_, part.words().data(), bytes);
        if (piece == region) {
            return part;
        }
        cells.paste(part);
    }
    return cells;
}

void DeviceSimulation::writeCells(const Bitmap& cells) {
    for (const Region& piece : piecesOf(cells.region().intersected(extent()))) {
        if (piece == cells.region()) {
            writePiece(cells);
        } else {
            writePiece(cells.cropped(piece));
        }
    }
}

void DeviceSimulation::writePiece(const Bitmap& piece) {
    const Index bytes = std::ssize(std::as_bytes(piece.words()));
    staging_.reserve(bytes);
    stream_.upload(piece.words().data(), staging_, bytes);
    unpack({piece.region(), piece.planes(), staging_.as<CellWord>()}, {});
    stream_.wait();
}

CellBuffer DeviceSimulation::makeBuffer(Index words, Residence residence) const {
    const Index bytes = layout_.planes * words * Index{sizeof(CellWord)};
    const auto shared = [&](const auto& buffer) {
        return CellBuffer{layout_.planes,
                          {buffer, buffer->template as<CellWord>()},
                          residence == Residence::Device};
    };
    return residence == Residence::Device ? shared(std::make_shared<DeviceBuffer>(bytes))
                                          : shared(std::make_shared<PinnedBuffer>(bytes));
}

void DeviceSimulation::pack(const CellTarget& cells) const {
    const Region inside = cells.region.intersected(extent());
    launch(kernels_->pack, wordsIn(inside), inside, cells);
}

void DeviceSimulation::unpack(const CellSource& cells, Point offset) {
    const Region inside = cells.region.moved(offset).intersected(extent());
    launch(kernels_->unpack, wordsIn(inside), inside, cells, offset);
    edited();
}

void DeviceSimulation::fillCells(const Region& region, const Soup& soup) {
    const Region inside = region.intersected(extent());
    launch(kernels_->fill, wordsIn(inside), inside, soup);
    stream_.wait();
    edited();
}

Census DeviceSimulation::census() const {
    const Index warps =
        stridingBlocks(wordsIn(extent())) * kStridingThreads / cuda_pass::kWarpLanes;
    std::vector<Tally> tallies(static_cast<std::size_t>(warps));
    const Index bytes = warps * Index{sizeof(Tally)};
    staging_.reserve(bytes);
    launch(kernels_->tally, wordsIn(extent()), staging_.as<Tally>());
    stream_.download(staging_, tallies.data(), bytes);
    return censusOf(tallies);
}

std::vector<std::uint64_t> DeviceSimulation::signaturesOf(std::span<const Region> regions) const {
    std::vector<std::uint64_t> signatures(regions.size());
    const Index count = std::ssize(regions);
    const Index bytes = count * Index{sizeof(std::uint64_t)};
    // Zeros, which become the signatures, and then the regions.
    std::vector<Region> message(regions.size());
    message.insert(message.end(), regions.begin(), regions.end());
    staging_.reserve(2 * std::ssize(std::as_bytes(regions)));
    stream_.upload(message.data(), staging_, 2 * std::ssize(std::as_bytes(regions)));
    launch(kernels_->sign, count * cuda_pass::kWarpLanes, staging_.as<Region>() + count, count,
           staging_.as<unsigned long long>());
    stream_.download(staging_, signatures.data(), bytes);
    return signatures;
}

void DeviceSimulation::queueMarginRefresh(Index reach) const {
    const Index words =
        std::max(sideWordCount(layout_) * extent().height(), 2 * reach * layout_.pitch);
    if (shape().isPlainTorus()) {
        launch(kernels_->wrap, words, reach);
    } else if (shape().joinsEdges()) {
        launch(kernels_->fold, words, shape(), reach);
    }
}

} // namespace tessera
