#include "kinds/automata/blocks/grid_block.h"

#include "base/stopwatch.h"
#include "kinds/automata/blocks/block_samples.h"
#include "kinds/automata/blocks/streamed_simulation.h"

namespace tessera {
namespace {

/// The strips are three bands thick, so bands of this part of a block add about a twentieth.
constexpr Index kBandPart = 128;
/// A block that is far thinner than the rest belongs to a slow device, and may spend more on them.
constexpr Index kThinBandPart = 16;
constexpr Index kLongestRound = 512;

int tagOf(Point direction) {
    return static_cast<int>(3 * (direction.y + 1) + direction.x + 1);
}

/// The cells of a block that are within `depth` of one side.
Region bandOf(Region block, Point side, Index depth) {
    block.left = side.x > 0 ? block.right - depth : block.left;
    block.right = side.x < 0 ? block.left + depth : block.right;
    block.top = side.y > 0 ? block.bottom - depth : block.top;
    block.bottom = side.y < 0 ? block.top + depth : block.bottom;
    return block;
}

Region withoutBand(const Region& block, Point side, Index depth) {
    return block.intersected(block.moved({-side.x * depth, -side.y * depth}));
}

/// Whole passes of any backend, where the block is thick enough.
Index roundStepsFor(const Decomposition& cut, Index radius) {
    const Index most = cut.thinnest() / radius;
    if (most == 0) {
        return kCoordinateLimit;
    }
    const Index pass = radius == 1 ? 24 : 1;
    const Index wanted = std::min(cut.meanThickness() / radius / kBandPart, most / kThinBandPart);
    return std::min(most, std::clamp(wanted, pass, kLongestRound) / pass * pass);
}

} // namespace

Message messageOf(const Bitmap& cells) {
    Message message = Message::of(cells.region(), cells.planes());
    message.putItems(cells.words());
    return message;
}

Bitmap takeBitmap(Message& message) {
    const auto region = message.take<Region>();
    Bitmap cells(region, message.take<int>());
    message.takeItems(cells.words());
    return cells;
}

GridBlock::GridBlock(const Automaton& model, const Decomposition& cut, Team& team,
                     const Execution& execution)
    : team_(team), region_(cut.regionHeldBy(team.rank())),
      roundSteps_(roundStepsFor(cut, model.radius())), depth_(roundSteps_ * model.radius()) {
    const std::vector<Decomposition::Beside> neighbours = cut.neighboursOf(team.rank());
    const auto seenOf = [&](const Decomposition::Beside& other) {
        return cut.regionHeldBy(other.rank).moved(other.offset).intersected(region_.grown(depth_));
    };
    Region known = region_;
    for (const Decomposition::Beside& neighbour : neighbours) {
        known = known.united(seenOf(neighbour));
    }
    own_ = residentOrStreamed(model, partOf(cut.grid(), team.parcelsAreSlow() ? region_ : known),
                              execution);
    own_->focusOn(region_);

    for (const Decomposition::Beside& neighbour : neighbours) {
        const auto& [other, direction, offset] = neighbour;
        addHalo(seenOf(neighbour).moved(Point{} - offset), offset, {other, tagOf(direction)},
                theirs_, incoming_);
        addHalo(region_.intersected(cut.regionHeldBy(other).moved(offset).grown(depth_)), {},
                {other, tagOf(Point{} - direction)}, ours_, outgoing_);
    }
    if (team.parcelsAreSlow()) {
        addStrips(model, cut, known, execution);
    }
}

void GridBlock::addStrips(const Automaton& model, const Decomposition& cut, const Region& known,
                          Execution execution) {
    execution.deviceMemory = 0;
    Index scratchWords = 1;
    Region interior = region_;
    for (const auto& [other, direction, offset] : cut.neighboursOf(team_.rank())) {
        if (direction.x == 0 || direction.y == 0) {
            const Region band = bandOf(region_, direction, depth_);
            const Region strip = band.grown(depth_).intersected(known);
            strips_.push_back({band, model.instantiateFixed(partOf(cut.grid(), strip), execution)});
            strips_.back().simulation->focusOn(band);
            interior = withoutBand(interior, direction, depth_);
            scratchWords = std::max(scratchWords, wordsToCopy(strip));
        }
    }
    own_->focusOn(interior);
    scratch_ = own_->makeBuffer(scratchWords, Residence::Device);
}

void GridBlock::addHalo(const Region& region, Point offset, Parcel parcel, std::vector<Halo>& halos,
                        std::vector<Parcel>& parcels) {
    halos.push_back({region, own_->makeBuffer(wordsIn(region), team_.parcelResidence()), offset});
    parcel.words = halos.back().buffer.words(region);
    parcels.push_back(parcel);
}

BlockStatus GridBlock::status() const {
    MemoryUse total = own_->memory();
    for (const Strip& strip : strips_) {
        total = total + strip.simulation->memory();
    }
    return {std::min(own_->preferredSteps(), roundSteps_), roundSteps_, total,
            own_->timings().compile};
}

void GridBlock::inherit(const Block& before) {
    const auto& old = before.expect<GridBlock>();
    const Region shared = region_.intersected(old.region_);
    // A streamed block cannot reach the device's memory.
    const Residence residence = old.own_->parts().empty() ? Residence::Device : Residence::Host;
    if (!shared.empty()) {
        const CellBuffer through = own_->makeBuffer(wordsToCopy(shared), residence);
        copyCells(*old.own_, shared, through, *own_);
        own_->awaitTransfers();
    }
}

void GridBlock::pack() {
    for (const Halo& halo : ours_) {
        own_->pack(halo.buffer.target(halo.region));
    }
    for (const auto& [band, strip] : strips_) {
        copyCells(*own_, strip->extent().intersected(region_), scratch_, *strip);
    }
    own_->awaitTransfers();
}

void GridBlock::unpackInto(GridSimulation& cells) const {
    for (const auto& [region, buffer, offset] : theirs_) {
        if (!region.moved(offset).intersected(cells.extent()).empty()) {
            cells.unpack(buffer.source(region), offset);
        }
    }
}

void GridBlock::clearHalos() {
    for (const Halo& halo : theirs_) {
        if (const Region cells = halo.region.moved(halo.offset); own_->extent().contains(cells)) {
            own_->fill(cells, {.density = 0});
        }
    }
    own_->awaitTransfers();
}

void GridBlock::repair(Index generation, Index steps) {
    for (const auto& [band, strip] : strips_) {
        unpackInto(*strip);
        strip->setGeneration(generation);
        strip->advance(steps);
        copyCells(*strip, band, scratch_, *own_);
    }
}

BlockCosts GridBlock::advance(Message& details, Message& /*answer*/) {
    const auto generation = details.take<Index>();
    const auto steps = details.take<Index>();
    BlockCosts costs;
    std::exception_ptr failure;
    const auto attempt = [&](double& seconds, const auto& action) {
        const ScopedTimer timer(seconds);
        try {
            if (!failure) {
                action();
            }
        } catch (const std::exception&) {
            failure = std::current_exception();
        }
    };
    const auto awaitParcels = [&] {
        const ScopedTimer timer(costs.waiting);
        team_.finishExchange();
    };
    const Work before = own_->work();
    for (Index done = 0; done < steps; done += roundSteps_) {
        const Index round = std::min(roundSteps_, steps - done);
        attempt(costs.halo, [&] { pack(); });
        {
            const ScopedTimer timer(costs.halo);
            team_.beginExchange(outgoing_, incoming_);
        }
        if (!team_.parcelsAreSlow()) {
            awaitParcels();
            attempt(costs.halo, [&] { unpackInto(*own_); });
        }
        attempt(costs.stepping, [&] {
            own_->setGeneration(generation + done);
            own_->advance(round, [&] {
                team_.helpExchange();
                return false;
            });
        });
        if (team_.parcelsAreSlow()) {
            awaitParcels();
            attempt(costs.halo, [&] { repair(generation + done, round); });
        }
    }
    attempt(costs.halo, [&] { clearHalos(); });
    if (failure) {
        std::rethrow_exception(failure);
    }
    const double updates = region_.size().area() * static_cast<double>(steps);
    costs.work = {updates, updates * (own_->work() - before).skippedShare()};
    return costs;
}

void GridBlock::obey(Order order, Message& details, Message& answer) {
    switch (order) {
    case Order::Fill: {
        const auto region = details.take<Region>();
        return own_->fill(region.intersected(region_), details.take<Soup>());
    }
    case Order::Write:
        return own_->write(takeBitmap(details));
    case Order::Read:
        answer = answer + messageOf(own_->read(details.take<Region>()));
        return;
    case Order::Count:
        return answer.put(own_->census());
    case Order::Sample: {
        const auto grid = details.take<Region>();
        answer = answer + sampleBlock(*own_, region_, grid, details.take<Viewport>());
        return;
    }
    case Order::PackSnapshot:
        return packSnapshot(details, answer);
    case Order::WriteSnapshot: {
        const auto path = details.take<std::string>();
        return team_.writeAt(path, details.take<Index>(), std::exchange(packed_, {}));
    }
    case Order::ReadSnapshot:
        return readSnapshot(details);
    default:
        throw Error("that order does not apply to cells");
    }
}

void GridBlock::packSnapshot(Message& details, Message& answer) {
    constexpr Index kPiecesInTurn = 8;
    const std::vector<Region> pieces = piecesOf(details.take<Region>().intersected(region_));
    const Index first = std::min(details.take<Index>() * kPiecesInTurn, std::ssize(pieces));
    const Index end = std::min(first + kPiecesInTurn, std::ssize(pieces));
    packed_.clear();
    std::vector<DirectoryEntry> entries;
    Index bytes = 0;
    for (const Region& piece : std::span(pieces).subspan(first, end - first)) {
        saveCells(piece, own_->stateCount(), std::bind_front(&GridSimulation::read, own_.get()),
                  [&](Record record) {
                      entries.push_back({piece, bytes});
                      bytes += std::ssize(packed_.emplace_back(framed(std::move(record))));
                  });
    }
    answer = answer + Message::of(entries, bytes, end < std::ssize(pieces));
}

void GridBlock::readSnapshot(Message& details) {
    const auto path = details.take<std::string>();
    const auto entries = details.take<std::vector<DirectoryEntry>>();
    for (std::size_t index = 0; index + 1 < entries.size(); ++index) {
        if (const auto [region, offset] = entries[index]; !region.intersected(region_).empty()) {
            const Record record =
                unframed(team_.readAt(path, offset, entries[index + 1].offset - offset));
            own_->write(cellsOf(record.unpacked(), own_->stateCount(), region));
        }
    }
}

} // namespace tessera
