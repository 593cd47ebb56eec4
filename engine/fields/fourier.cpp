#include "fields/fourier.h"

#include "base/errors.h"
#include "device/host/denormals.h"
#include "device/host/parallel_for.h"
#include "fields/host_cells.h"

#include <algorithm>

namespace tessera {
namespace {

/// In complex numbers. It keeps lines aligned, and out of each other's sets in the cache.
constexpr Index paddedLength(Index length) {
    return (ceilDiv(length, 8) | 1) * 8;
}

template <class Item>
void transpose(const Item* from, Index fromStride, Item* to, Index toStride, Index rows,
               Index columns) {
    // Two complex floats fill a register, so those go in tiles of two by two.
    using Pair = double __attribute__((vector_size(16), aligned(4), may_alias));
    const Index tiledRows = sizeof(Item) < sizeof(Pair) ? rows / 2 * 2 : 0;
    const Index tiledColumns = columns / 2 * 2;
    for (Index row = 0; row < tiledRows; row += 2) {
        for (Index column = 0; column < tiledColumns; column += 2) {
            const Pair upper = *reinterpret_cast<const Pair*>(from + row * fromStride + column);
            const Pair lower =
                *reinterpret_cast<const Pair*>(from + (row + 1) * fromStride + column);
            *reinterpret_cast<Pair*>(to + column * toStride + row) = Pair{upper[0], lower[0]};
            *reinterpret_cast<Pair*>(to + (column + 1) * toStride + row) = Pair{upper[1], lower[1]};
        }
    }
    for (Index row = 0; row < rows; ++row) {
        for (Index column = row < tiledRows ? tiledColumns : 0; column < columns; ++column) {
            to[column * toStride + row] = from[row * fromStride + column];
        }
    }
}

/// For the way back: it writes whole rows of `to`, which lie far apart, one after another.
template <class Item>
void transposeBack(const Item* from, Index fromStride, Item* to, Index toStride, Index lines,
                   Index length) {
    constexpr Index kBand = 8;
    for (Index left = 0; left < length; left += kBand) {
        transpose(from + left, fromStride, to + left * toStride, toStride, lines,
                  std::min(kBand, length - left));
    }
}

void requireTransformable(const Triple& size, bool isPlain) {
    constexpr Index kLongestSide = Index{1} << 30;
    // Some seconds of work.
    constexpr double kMostPlainTerms = 0x1p32;
    if (std::ranges::max(size) > kLongestSide) {
        throw InputError("a Fourier transform has at most 2^30 cells along an axis");
    }
    if (isPlain && static_cast<double>(Box{{}, size}.cells()) *
                           static_cast<double>(size[0] + size[1] + size[2]) >
                       kMostPlainTerms) {
        throw UnavailableError(
            "this grid is too large for the plain Fourier transform of reference");
    }
}

} // namespace

template <class Real> Index Fourier<Real>::workItemsFor(const Triple& size) {
    return std::max(2 * paddedLength(size[0] / 2 + 1),
                    (std::min(kColumns, size[0]) + 1) * paddedLength(std::max(size[1], size[2])));
}

template <class Real>
double Fourier<Real>::bytesFor(const Triple& size, const Execution& resolved) {
    // A plan for a prime length holds several tables that are longer than its line.
    constexpr Index kLinesInPlans = 16;
    return sizeof(Complex) * static_cast<double>(resolved.threads * workItemsFor(size) +
                                                 kLinesInPlans * (size[0] + size[1] + size[2]));
}

template <class Real>
Fourier<Real>::Fourier(const Triple& size, const Execution& resolved)
    : size_(size), modes_(modesOf(size)), lastAxis_(lastAxisOf(size)), execution_(resolved) {
    using enum LineShape::Kind;
    const bool isPlain = resolved.backend == Backend::Reference;
    requireTransformable(size, isPlain);
    const auto transformOf = isPlain ? plainTransformOf : fftwTransformOf;
    constexpr bool kIsDouble = std::is_same_v<Real, double>;
    for (int axis = 0; axis < kAxes; ++axis) {
        forward_.at(axis) = transformOf({axis == 0 ? FromReal : Forward, size.at(axis), kIsDouble});
        backward_.at(axis) = transformOf({axis == 0 ? ToReal : Backward, size.at(axis), kIsDouble});
    }
    work_.resize(resolved.threads);
    std::ranges::generate(work_,
                          [&] { return HostBuffer(workItemsFor(size) * Index{sizeof(Complex)}); });
}

template <class Real>
template <class Visit>
void Fourier<Real>::share(Index items, Index cellsInItem, const Visit& visit) const {
    // Less would not repay waking a thread.
    constexpr Index kCellsInTask = 4096;
    const Index inTask = ceilDiv(kCellsInTask, cellsInItem);
    parallelFor(execution_, ceilDiv(items, inTask), [&](Index task, int thread) {
        const DenormalsFlushed flushed;
        for (Index item = task * inTask; item < std::min(items, (task + 1) * inTask); ++item) {
            visit(item, work_[thread].template as<Complex>());
        }
    });
}

template <class Real>
void Fourier<Real>::forModes(Index count,
                             const std::function<void(Index first, Index end)>& visit) const {
    constexpr Index kInRange = 8192;

    share(ceilDiv(count, kInRange), kInRange, [&](Index range, Complex* /*work*/) {
        visit(range * kInRange, std::min(count, (range + 1) * kInRange));
    });
}

template <class Real>
void Fourier<Real>::transformColumns(Complex* modes, const Triple& count, int axis,
                                     const LineTransform& transform) const {
    const Index length = count.at(axis);
    if (length == 1 || Box{{}, count}.cells() == 0) {
        return;
    }
    const Index padded = paddedLength(length);
    const Index along = axis == 1 ? count[0] : count[0] * count[1];
    const Index between = axis == 1 ? count[0] * count[1] : count[0];
    const Index groups = ceilDiv(count[0], kColumns);
    share(groups * count.at(kAxes - axis), std::min(kColumns, count[0]) * length,
          [&](Index item, Complex* work) {
              const Index left = item % groups * kColumns;
              const Index columns = std::min(kColumns, count[0] - left);
              Complex* const first = modes + item / groups * between + left;
              transpose(first, along, work + padded, padded, length, columns);
              // Each goes into the line that the one before has left.
              for (Index column = 0; column < columns; ++column) {
                  transform(work + (column + 1) * padded, work + column * padded);
              }
              transposeBack(work, padded, first, along, columns, length);
          });
}

template <class Real>
void Fourier<Real>::forwardSlices(const CellArray& cells, Complex* modes) const {
    const Index rows = cells.size[1];
    share(rows * cells.size[2], size_[0], [&](Index row, Complex* work) {
        auto* const line = reinterpret_cast<Real*>(work);
        Complex* const ofRow = work + paddedLength(modes_[0]);
        cells.visit({0, row % rows, row / rows}, [&](const auto* stored) {
            if constexpr (std::is_same_v<decltype(stored), const Real*>) {
                if (cells.stride[0] == 1) {
                    std::copy_n(stored, size_[0], line);
                    return;
                }
            }
            for (Index x = 0; x < size_[0]; ++x) {
                line[x] = static_cast<Real>(stored[x * cells.stride[0]]);
            }
        });
        forward_[0](line, ofRow);
        std::copy_n(ofRow, modes_[0], modes + row * modes_[0]);
    });
    if (lastAxis_ == 2) {
        transformColumns(modes, modesOf(cells.size), 1, forward_[1]);
    }
}

template <class Real>
void Fourier<Real>::inverseSlices(Complex* modes, const CellArray& cells) const {
    if (lastAxis_ == 2) {
        transformColumns(modes, modesOf(cells.size), 1, backward_[1]);
    }
    const Index rows = cells.size[1];
    share(rows * cells.size[2], size_[0], [&](Index row, Complex* work) {
        Complex* const ofRow = work + paddedLength(modes_[0]);
        std::copy_n(modes + row * modes_[0], modes_[0], ofRow);
        backward_[0](ofRow, work);
        const Box line{{0, row % rows, row / rows}, {size_[0], 1, 1}};
        copyCells(CellArray::packed(work, cells.storage, line.count), cells.part(line));
    });
}

template <class Real> void Fourier<Real>::forwardAcross(Complex* modes, const Triple& count) const {
    transformColumns(modes, count, lastAxis_, forward_.at(lastAxis_));
}

template <class Real> void Fourier<Real>::inverseAcross(Complex* modes, const Triple& count) const {
    transformColumns(modes, count, lastAxis_, backward_.at(lastAxis_));
}

template <class Real>
void Fourier<Real>::forward(const CellArray& cells, Spectrum& spectrum) const {
    spectrum.resize(Box{{}, modes_}.cells());
    forwardSlices(cells, spectrum.data());
    forwardAcross(spectrum.data(), modes_);
}

template <class Real>
void Fourier<Real>::inverse(Spectrum& spectrum, const CellArray& cells) const {
    inverseAcross(spectrum.data(), modes_);
    inverseSlices(spectrum.data(), cells);
}

template class Fourier<float>;
template class Fourier<double>;

} // namespace tessera
