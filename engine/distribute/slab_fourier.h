#pragma once

#include "distribute/box_exchange.h"
#include "fields/fourier.h"

#include <optional>

namespace tessera {

/// Who has the cells of a grid.
struct Holding {
    Triple size;
    /// With none, all the cells are here.
    Team* team = nullptr;
    /// For every rank of the team. They may be empty.
    std::vector<Box> blocks;
};

/// Fourier transforms of a grid that ranks share. Each transforms a slab of slices, and then, after
/// a transpose, a part of the modes across all slices. The number of ranks changes no bits. All
/// that have a block must make each transform together.
template <class Real> class SlabFourier {
public:
    using Complex = std::complex<Real>;
    /// This rank's modes, packed.
    using Spectrum = std::vector<Complex>;
    /// A cell of the whole grid.
    using CellReader = std::function<double(const Triple& cell)>;

    /// What this rank needs for its transforms and so many spectra, roughly.
    static double bytesFor(const Holding& holding, const Execution& resolved, Index spectra);

    /// Throws UnavailableError.
    SlabFourier(const Holding& holding, const Execution& resolved);

    const Box& ownModes() const { return modes_[self_]; }

    /// These are as in Fourier, but for this rank's block.
    void forward(const CellArray& block, Spectrum& spectrum);
    void inverse(Spectrum& spectrum, const CellArray& block);
    /// Shares out ranges of this rank's modes among its threads.
    void forModes(const std::function<void(Index first, Index end)>& visit) const {
        fourier_.forModes(ownModes().cells(), visit);
    }

    /// Fetches the cells at this rank's modes, and those at the opposite wave numbers.
    void withCellsAtModes(const CellArray& block,
                          const std::function<void(const CellReader&)>& use);

private:
    /// Room for this rank's box.
    Dealing dealt(std::vector<Box> boxes, Storage storage, Cells& room) const;
    void move(const Dealing& from, const Dealing& to);
    /// Modes as pairs of reals.
    Dealing asReals(std::vector<Box> boxes, Spectrum& own) const;
    /// The slices of a slab that travel together. Those beyond its end are empty.
    Box batchOf(const Box& slab, Index batch) const;
    Dealing batchModes(Index batch);
    CellArray batchCells(const CellArray& slab, Index batch) const;

    Fourier<Real> fourier_;
    Triple size_;
    int lastAxis_;
    int self_;
    /// These three are for every rank.
    std::vector<Box> blocks_;
    std::vector<Box> slabs_;
    std::vector<Box> modes_;
    /// Absent if all the cells are here.
    std::optional<BoxExchange> exchange_;
    Index slicesInBatch_ = 1;
    Index batches_ = 0;
    /// One travels while the other is transformed.
    std::array<Spectrum, 2> batchModes_;
    /// Used if the blocks are not slabs.
    Cells slab_;
};

extern template class SlabFourier<float>;
extern template class SlabFourier<double>;

} // namespace tessera
