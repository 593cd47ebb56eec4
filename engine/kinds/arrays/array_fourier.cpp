#include "kinds/arrays/array_fourier.h"

#include "device/host/processor.h"

namespace tessera::array {
namespace {

using Complex = std::complex<double>;

/// An array's last dimension runs fastest, as x does. Dimensions of 1 make no difference.
Triple gridOf(const Sizes& sizes) {
    Triple size{1, 1, 1};
    std::copy_if(sizes.rbegin(), sizes.rend(), size.begin(), [](Index side) { return side > 1; });
    return size;
}

} // namespace

const Fourier<double>& ArrayFourier::planFor(const Triple& size) {
    if (!fourier_ || size != size_) {
        fourier_.reset();
        spectra_ = {};
        const auto modes = static_cast<double>(Box{{}, Fourier<double>::modesOf(size)}.cells());
        requireMemory("this transform",
                      Fourier<double>::bytesFor(size, execution_) + 2 * sizeof(Complex) * modes,
                      availableHostMemory());
        fourier_.emplace(size, execution_);
        size_ = size;
    }
    return *fourier_;
}

void ArrayFourier::transform(Parts from, Parts to, bool isInverse) {
    const Triple size = gridOf(to[0].sizes);
    const Triple modes = Fourier<double>::modesOf(size);
    const Fourier<double>& fourier = planFor(size);
    // With the parts swapped, a transform is its own inverse.
    if (isInverse) {
        std::swap(from[0], from[1]);
        std::swap(to[0], to[1]);
    }
    for (std::size_t part = 0; part < from.size(); ++part) {
        if (from.at(part).block) {
            fourier.forward(CellArray::packed(from.at(part).address().cells, Storage::F64, size),
                            spectra_.at(part));
        } else {
            spectra_.at(part).assign(Box{{}, modes}.cells(), {});
        }
    }

    const double scale = isInverse ? shareOf(1, to[0].cells()) : 1;
    Cell* const reals = to[0].address().cells;
    Cell* const imaginaries = to[1].address().cells;
    fourier.forModes(to[0].cells(), [&](Index first, Index end) {
        for (Index row = first / size[0]; row * size[0] < end; ++row) {
            const Index opposite =
                (size[1] - row % size[1]) % size[1] + (size[2] - row / size[1]) % size[2] * size[1];
            for (Index x = std::max<Index>(0, first - row * size[0]);
                 x < std::min(size[0], end - row * size[0]); ++x) {
                // The modes that a real part's spectrum lacks are the conjugates of their
                // opposites.
                const bool isKept = x < modes[0];
                const Index mode = isKept ? row * modes[0] + x : opposite * modes[0] + size[0] - x;
                const double sign = isKept ? 1 : -1;
                const Complex a = spectra_[0][mode];
                const Complex b = spectra_[1][mode];
                reals[row * size[0] + x].real = (a.real() - sign * b.imag()) * scale;
                imaginaries[row * size[0] + x].real = (sign * a.imag() + b.real()) * scale;
            }
        }
    });
}

} // namespace tessera::array
