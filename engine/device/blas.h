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

// The libraries are large, so each is loaded on first use. That throws UnavailableError if it is
// missing.

/// By OpenBLAS.
void multiplyOnHost(const Product& product, int threads);
void loadHostBlas();

/// By cuBLAS, for matrices in the GPU's memory. It is queued on the stream of the thread that made
/// it. With `adding`, c += a b.
using GpuMultiply = std::function<void(const Product& product, bool adding)>;
GpuMultiply loadGpuBlas();

/// On a GPU, for matrices in host memory, which may be larger than the GPU's. It waits for the
/// result, and gives up early once `stop` returns true.
using TiledMultiply =
    std::function<void(const Product& product, const std::function<bool()>& stop)>;
/// It takes up to so many bytes of the GPU's memory or, for 0, what is free.
TiledMultiply loadTiledBlas(Index memoryLimit);

} // namespace tessera
