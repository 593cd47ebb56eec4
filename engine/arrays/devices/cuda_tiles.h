#pragma once

#include "arrays/devices/cuda_blas.h"

#include <list>

namespace tessera::array {

/// Multiplies matrices in host memory on a GPU, a square tile at a time, so that they may be larger
/// than its memory. Uploads, products and downloads have a stream each, and overlap.
class TiledProduct {
public:
    /// It takes up to so many bytes of the GPU's memory or, for 0, what is free.
    explicit TiledProduct(Index memoryLimit);

    /// Waits for the result. `stop` is called between tiles, and may throw.
    void multiply(const Product& product, const std::function<void()>& stop);

private:
    using Event = CudaHandle<cudaEvent_t, cudaEventDestroy>;
    using Queue = CudaHandle<cudaStream_t, cudaStreamDestroy>;

    struct Slot {
        DeviceBuffer cells;
        /// Its tile is whole, and whoever last read it is done.
        Event filled;
        Event used;
        /// The tile's first cell on the host.
        const double* holds = nullptr;
        Index rows = 0;
        Index columns = 0;
    };

    void makeSlots(const Product& product);
    Slot newSlot() const;
    void multiplyTile(const Product& product, Index row, Index column);
    /// Has the products wait for a tile, which is uploaded unless it is there.
    Slot& fetch(const double* first, Index rows, Index columns, Index pitch);
    void drain() const;

    Index memoryLimit_;
    CudaBlas blas_;
    Queue uploads_;
    Queue downloads_;
    Index side_ = 0;
    /// Both have the longest unused first.
    std::list<Slot> factors_;
    std::list<Slot> results_;
};

} // namespace tessera::array
