#include "distribute/slab_fourier.h"

#include <algorithm>

namespace tessera {
namespace {

template <class Real>
constexpr Storage kStorageOf = std::is_same_v<Real, double> ? Storage::F64 : Storage::F32;

/// A batch stays in a core's cache from its transform until it is sent.
constexpr Index kBatchBytes = 1 << 19;

std::vector<Box> blocksOf(const Holding& holding) {
    return holding.team != nullptr ? holding.blocks : std::vector{Box{{}, holding.size}};
}

Index holdersOf(const std::vector<Box>& blocks) {
    return std::ranges::count_if(blocks, [](const Box& block) { return block.cells() > 0; });
}

/// Among the ranks that have a block.
std::vector<Box> cutEvenly(const Triple& size, int axis, const std::vector<Box>& blocks) {
    const Index holders = holdersOf(blocks);
    std::vector<Box> parts(blocks.size());
    for (Index rank = 0, turn = 0; rank < std::ssize(blocks); ++rank) {
        if (blocks[rank].cells() > 0) {
            parts[rank].count = size;
            parts[rank].first[axis] = size[axis] * turn++ / holders;
            parts[rank].count[axis] = size[axis] * turn / holders - parts[rank].first[axis];
        }
    }
    return parts;
}

std::vector<Box> slabsOf(const Triple& size, int axis, const std::vector<Box>& blocks) {
    const bool areSlabs = std::ranges::all_of(blocks, [&](const Box& block) {
        return block.cells() == block.count[axis] * (Box{{}, size}.cells() / size[axis]);
    });
    return areSlabs ? blocks : cutEvenly(size, axis, blocks);
}

} // namespace

template <class Real>
double SlabFourier<Real>::bytesFor(const Holding& holding, const Execution& resolved,
                                   Index spectra) {
    // A slab, parcels, and the cells at its modes.
    const Index inTransit = holding.team != nullptr ? 3 : 0;
    return Fourier<Real>::bytesFor(holding.size, resolved) +
           sizeof(Complex) * static_cast<double>(spectra + inTransit) *
               shareOf(Box{{}, Fourier<Real>::modesOf(holding.size)}.cells(),
                       holdersOf(blocksOf(holding)));
}

template <class Real>
SlabFourier<Real>::SlabFourier(const Holding& holding, const Execution& resolved)
    : fourier_(holding.size, resolved), size_(holding.size),
      lastAxis_(Fourier<Real>::lastAxisOf(size_)),
      self_(holding.team != nullptr ? holding.team->rank() : 0), blocks_(blocksOf(holding)),
      slabs_(slabsOf(size_, lastAxis_, blocks_)),
      modes_(cutEvenly(Fourier<Real>::modesOf(size_), lastAxis_ - 1, blocks_)) {
    if (holdersOf(blocks_) == 1) {
        return;
    }
    exchange_.emplace(*holding.team);
    const Index inSlice = Box{{}, Fourier<Real>::modesOf(size_)}.cells() / size_[lastAxis_];
    slicesInBatch_ = ceilDiv(kBatchBytes, inSlice * Index{sizeof(Complex)});
    for (const Box& slab : slabs_) {
        batches_ = std::max(batches_, ceilDiv(slab.count[lastAxis_], slicesInBatch_));
    }
    batchModes_.fill(Spectrum(inSlice * batchOf(slabs_[self_], 0).count[lastAxis_]));
}

template <class Real>
Dealing SlabFourier<Real>::dealt(std::vector<Box> boxes, Storage storage, Cells& room) const {
    const Box own = boxes[self_];
    room.resize(own.cells() * bytesOf(storage));
    return {std::move(boxes), CellArray::packed(room.data(), storage, own.count)};
}

template <class Real> void SlabFourier<Real>::move(const Dealing& from, const Dealing& to) {
    exchange_.value().begin(from, to);
    exchange_.value().finish();
}

template <class Real>
Dealing SlabFourier<Real>::asReals(std::vector<Box> boxes, Spectrum& own) const {
    for (Box& box : boxes) {
        box.first[0] *= 2;
        box.count[0] *= 2;
    }
    const CellArray reals = CellArray::packed(own.data(), kStorageOf<Real>, boxes[self_].count);
    return {std::move(boxes), reals};
}

template <class Real> Box SlabFourier<Real>::batchOf(const Box& slab, Index batch) const {
    Box slices = slab;
    slices.first[lastAxis_] += batch * slicesInBatch_;
    slices.count[lastAxis_] = slicesInBatch_;
    return slab.within(slices);
}

template <class Real> Dealing SlabFourier<Real>::batchModes(Index batch) {
    std::vector<Box> boxes;
    for (const Box& slab : slabs_) {
        const Box slices = batchOf(slab, batch);
        boxes.push_back({slices.first, Fourier<Real>::modesOf(slices.count)});
    }
    return asReals(std::move(boxes), batchModes_.at(batch % 2));
}

template <class Real>
CellArray SlabFourier<Real>::batchCells(const CellArray& slab, Index batch) const {
    return slab.part(batchOf({{}, slab.size}, batch));
}

template <class Real> void SlabFourier<Real>::forward(const CellArray& block, Spectrum& spectrum) {
    if (!exchange_) {
        return fourier_.forward(block, spectrum);
    }
    CellArray slab = block;
    if (slabs_ != blocks_) {
        const Dealing slabs = dealt(slabs_, block.storage, slab_);
        move({blocks_, block}, slabs);
        slab = slabs.own;
    }
    spectrum.resize(ownModes().cells());
    const Dealing modes = asReals(modes_, spectrum);
    for (Index batch = 0; batch < batches_; ++batch) {
        fourier_.forwardSlices(batchCells(slab, batch), batchModes_.at(batch % 2).data());
        if (batch > 0) {
            exchange_->finish();
        }
        exchange_->begin(batchModes(batch), modes);
    }
    exchange_->finish();
    fourier_.forwardAcross(spectrum.data(), ownModes().count);
}

template <class Real> void SlabFourier<Real>::inverse(Spectrum& spectrum, const CellArray& block) {
    if (!exchange_) {
        return fourier_.inverse(spectrum, block);
    }
    const Dealing slabs =
        slabs_ == blocks_ ? Dealing{blocks_, block} : dealt(slabs_, block.storage, slab_);
    fourier_.inverseAcross(spectrum.data(), ownModes().count);
    const Dealing modes = asReals(modes_, spectrum);
    exchange_->begin(modes, batchModes(0));
    for (Index batch = 0; batch < batches_; ++batch) {
        exchange_->finish();
        if (batch + 1 < batches_) {
            exchange_->begin(modes, batchModes(batch + 1));
        }
        fourier_.inverseSlices(batchModes_.at(batch % 2).data(), batchCells(slabs.own, batch));
    }
    if (slabs_ != blocks_) {
        move(slabs, {blocks_, block});
    }
}

template <class Real>
void SlabFourier<Real>::withCellsAtModes(const CellArray& block,
                                         const std::function<void(const CellReader&)>& use) {
    if (!exchange_) {
        return use([&](const Triple& cell) { return block.value(cell); });
    }
    const int axis = lastAxis_ - 1;
    std::vector<Box> bands(modes_.size());
    std::vector<Box> mirrors(modes_.size());
    for (Index rank = 0; rank < std::ssize(modes_); ++rank) {
        if (const Box& modes = modes_[rank]; modes.cells() > 0) {
            bands[rank] = {modes.first, size_};
            bands[rank].count[axis] = modes.count[axis];
            // The first mode is its own opposite, so its mirror is cut off.
            mirrors[rank] = bands[rank];
            mirrors[rank].first[axis] = size_[axis] + 1 - modes.end(axis);
            mirrors[rank] = mirrors[rank].within({{}, size_});
        }
    }
    std::array<Cells, 2> rooms;
    const Dealing own = dealt(bands, block.storage, rooms[0]);
    const Dealing opposite = dealt(mirrors, block.storage, rooms[1]);
    move({blocks_, block}, own);
    move({blocks_, block}, opposite);
    use([&](Triple cell) {
        const bool isOwn =
            cell[axis] >= bands[self_].first[axis] && cell[axis] < bands[self_].end(axis);
        const Dealing& holder = isOwn ? own : opposite;
        cell[axis] -= holder.boxes[self_].first[axis];
        return holder.own.value(cell);
    });
}

template class SlabFourier<float>;
template class SlabFourier<double>;

} // namespace tessera
