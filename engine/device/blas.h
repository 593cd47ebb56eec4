#pragma once

#include "base/region.h"

#include <functional>
#include <memory>

namespace tessera {

/// c = a b, where a is `rows` by `inner`, and b `inner` by `columns`. None of those is zero.
struct Product {
    const double* a;
    const double* b;
    double* c;
    Index rows;
    Index inner;
    Index columns;

    Product rowsFrom(Index first, Index count) const {
        return {a + first * inner, b, c + first * columns, count, inner, columns};
    }
};

// The BLAS libraries are large, so each is loaded on first use. Loading throws UnavailableError if
// the library is missing.

/// Multiplies matrices in host memory with OpenBLAS.
void multiplyOnHost(const Product& product, int threads);
void loadHostBlas();

/// Multiplies matrices in the GPU's memory with cuBLAS. The work is queued on the stream of the
/// thread that called `loadGpuBlas`. With `adding`, it computes c += a b.
using GpuMultiply = std::function<void(const Product& product, bool adding)>;
GpuMultiply loadGpuBlas();

/// Multiplies matrices in host memory on a GPU, even if they exceed the GPU's memory. It waits for
/// the result, and gives up early once `stop` returns true.
using TiledMultiply =
    std::function<void(const Product& product, const std::function<bool()>& stop)>;
/// `memoryLimit` is the most bytes of GPU memory to use. Zero means all that is free.
TiledMultiply loadTiledBlas(Index memoryLimit);

} // namespace tessera
