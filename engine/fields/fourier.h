#pragma once

#include "device/execution.h"
#include "device/host/host_memory.h"
#include "device/host/line_transform.h"
#include "fields/cell_array.h"

#include <complex>
#include <vector>

namespace tessera {

/// Fourier transforms of a real array in the host's memory. They go a line at a time, so the
/// number of threads changes no bits. The `reference` backend transforms by the definition.
template <class Real> class Fourier {
public:
    using Complex = std::complex<Real>;
    /// Packed as cells are. Along x it has only the modes up to half the width, since the others
    /// mirror them.
    using Spectrum = std::vector<Complex>;

    static Triple modesOf(const Triple& size) { return {size[0] / 2 + 1, size[1], size[2]}; }
    /// What its plans and its threads need, roughly.
    static double bytesFor(const Triple& size, const Execution& resolved);

    /// Throws UnavailableError.
    Fourier(const Triple& size, const Execution& resolved);

    /// The cells may be of any type.
    void forward(const CellArray& cells, Spectrum& spectrum) const;
    /// The cells, which hold Reals, come out as many times too large as they are many. The spectrum
    /// is spoilt.
    void inverse(Spectrum& spectrum, const CellArray& cells) const;

    // Those two in their halves, for parts of the array.

    /// Slices lie across this axis. The one before it may be cut instead for the other half.
    static int lastAxisOf(const Triple& size) { return size[2] > 1 ? 2 : 1; }
    /// Some whole slices, along all axes but the last.
    void forwardSlices(const CellArray& cells, Complex* modes) const;
    void inverseSlices(Complex* modes, const CellArray& cells) const;
    /// So many modes, along the last axis, which they span.
    void forwardAcross(Complex* modes, const Triple& count) const;
    void inverseAcross(Complex* modes, const Triple& count) const;

    /// Shares out ranges of so many modes among the threads.
    void forModes(Index count, const std::function<void(Index first, Index end)>& visit) const;

private:
    /// Columns are gathered so many at a time, to use whole lines of the cache.
    static constexpr Index kColumns = 128 / sizeof(Complex);

    static Index workItemsFor(const Triple& size);
    /// Visits each item of so many cells, with the thread's own memory.
    template <class Visit> void share(Index items, Index cellsInItem, const Visit& visit) const;
    void transformColumns(Complex* modes, const Triple& count, int axis,
                          const LineTransform& transform) const;

    Triple size_;
    Triple modes_;
    int lastAxis_;
    Execution execution_;
    std::array<LineTransform, kAxes> forward_;
    std::array<LineTransform, kAxes> backward_;
    /// One for each thread.
    std::vector<HostBuffer> work_;
};

/// The standard product looks for infinities, which keeps a loop from being vectorised.
template <class Real> std::complex<Real> productOf(std::complex<Real> a, std::complex<Real> b) {
    return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

extern template class Fourier<float>;
extern template class Fourier<double>;

} // namespace tessera
