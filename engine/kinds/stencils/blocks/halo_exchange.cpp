#include "kinds/stencils/blocks/halo_exchange.h"

namespace tessera {
namespace {

std::size_t wordsIn(const CellArray& cells) {
    return ceilDiv(cells.cells() * bytesOf(cells.storage), sizeof(std::uint64_t));
}

/// By the way that a parcel travels, and what it holds.
int tagOf(int direction, Index subject) {
    return static_cast<int>(3 * subject + 1 + direction);
}

} // namespace

HaloExchange::HaloExchange(stencil::LocalSimulation& fields, const FieldCut& cut, Team& team,
                           int axis, const std::set<Index>& components)
    : fields_(fields), team_(team), isOnGpu_(fields.execution().backend == Backend::Cuda),
      // Threads may run different backends, whose margins differ.
      mayWiden_(team.parcelsAreSlow() && axis > 0 && axis == fields.program().dimensions - 1) {
    const Box own = cut.placementOf(team.rank()).own;
    const Index depth = cut.halo()[axis];

    for (const int side : {-1, 1}) {
        const std::optional<int> rank = cut.rankBeside(team.rank(), axis, side);
        if (!rank) {
            continue;
        }
        neighbours_[side] = *rank;
        const Index border = side < 0 ? own.first[axis] : own.end(axis);
        for (const Index component : components) {
            const FieldShape& shape = fields.schema().layers[component].shape;
            if (!shape.has[axis]) {
                continue;
            }
            for (const bool isOutgoing : {true, false}) {
                Band band{{component, shape.box()},
                          isOutgoing,
                          *rank,
                          tagOf(isOutgoing ? side : -side, 1 + component)};
                band.piece.box.first[axis] = (side < 0) == isOutgoing ? border : border - depth;
                band.piece.box.count[axis] = depth;
                band.cells = fields.exposed(band.piece, mayWiden_);
                band.buffer = bufferFor(band.cells);
                bands_.push_back(std::move(band));
            }
        }
    }
}

Memory HaloExchange::bufferFor(const CellArray& cells) const {
    const auto words = static_cast<Index>(wordsIn(cells));
    const bool isReachable = !isOnGpu_ || team_.parcelResidence() == Residence::Device;
    if (isReachable && cells.storage == Storage::I64 && cells.size[0] == words) {
        return nullptr;
    }
    if (!isOnGpu_) {
        return std::make_shared<std::uint64_t[]>(words); // NOLINT(modernize-avoid-c-arrays)
    }
    return isReachable ? allocateOnGpu(8 * words) : allocatePinned(8 * words);
}

void HaloExchange::pack() {
    for (Band& band : bands_) {
        band.cells = fields_.exposed(band.piece, mayWiden_);
        if (band.isOutgoing && band.buffer) {
            fields_.tools().copy(band.cells, packedIn(band));
        }
    }
    if (isOnGpu_) {
        Stream().wait();
    }
}

void HaloExchange::trade() {
    std::uint64_t hasForeignValues = fields_.hasForeignValues() ? 1 : 0;
    std::vector<Parcel> outgoing;
    std::vector<Parcel> incoming;
    for (const auto& [side, rank] : neighbours_) {
        outgoing.push_back({rank, tagOf(side, 0), {&hasForeignValues, 1}});
        incoming.push_back({rank, tagOf(-side, 0), {&foreign_[side], 1}});
    }
    for (const Band& band : bands_) {
        void* first = band.buffer ? band.buffer.get() : band.cells.first;
        (band.isOutgoing ? outgoing : incoming)
            .push_back(
                {band.rank, band.tag, {static_cast<std::uint64_t*>(first), wordsIn(band.cells)}});
    }
    team_.beginExchange(outgoing, incoming);
    team_.finishExchange();
}

void HaloExchange::unpack() {
    for (const Band& band : bands_) {
        if (!band.isOutgoing && band.buffer) {
            fields_.tools().copy(packedIn(band), band.cells);
        }
    }
    if (std::ranges::any_of(foreign_, [](const auto& flag) { return flag.second != 0; })) {
        fields_.expectForeignValues();
    }
}

} // namespace tessera
