#include "device/blas.h"
#include "device/cuda/checks.h"
#include "device/gpu_runtime.h"
#include "device/host/host_memory.h"

#include <algorithm>
#include <list>
#include <utility>

namespace tessera {
namespace {

/// A product of this size takes about as long as the upload of one tile.
constexpr Index kLargestSide = 4096;
constexpr Index kSmallestSide = 64;
constexpr Index kResultSlots = 2;
constexpr Index kFewestSlots = kResultSlots + 4;

Index tileBytes(Index side) {
    return side * side * Index{sizeof(double)};
}

cudaStream_t newStream() {
    cudaStream_t stream = nullptr;
    checkCuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "make a stream");
    return stream;
}

cudaEvent_t newEvent() {
    cudaEvent_t event = nullptr;
    checkCuda(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "make an event");
    return event;
}

void mark(cudaEvent_t event, cudaStream_t stream) {
    checkCuda(cudaEventRecord(event, stream), "record an event");
}

void await(cudaEvent_t event, cudaStream_t stream) {
    checkCuda(cudaStreamWaitEvent(stream, event), "wait for an event");
}

void copyTile(double* to, Index toPitch, const double* from, Index fromPitch, Index rows,
              Index columns, cudaStream_t stream) {
    checkCuda(cudaMemcpy2DAsync(to, toPitch * sizeof(double), from, fromPitch * sizeof(double),
                                columns * sizeof(double), rows, cudaMemcpyDefault, stream),
              "copy a tile");
}

/// Multiplies matrices in host memory on a GPU, a square tile at a time, so that they may be larger
/// than its memory. Uploads, products and downloads have a stream each, and overlap.
class TiledProduct {
public:
    explicit TiledProduct(Index memoryLimit);

    void multiply(const Product& product, const std::function<bool()>& stop);

private:
    using Event = CudaHandle<cudaEvent_t, cudaEventDestroy>;
    using Queue = CudaHandle<cudaStream_t, cudaStreamDestroy>;

    struct Slot {
        DeviceBuffer cells;
        /// Events for when the slot's tile is complete, and when its last reader has finished.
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

    Index memoryLimit_;
    GpuMultiply blas_ = loadGpuBlas();
    Queue uploads_;
    Queue downloads_;
    Index side_ = 0;
    /// Both lists start with the slot that has been unused for longest.
    std::list<Slot> factors_;
    std::list<Slot> results_;
};

TiledProduct::TiledProduct(Index memoryLimit)
    : memoryLimit_(memoryLimit), uploads_(newStream()), downloads_(newStream()) {}

TiledProduct::Slot TiledProduct::newSlot() const {
    return {DeviceBuffer(tileBytes(side_)), Event(newEvent()), Event(newEvent())};
}

void TiledProduct::makeSlots(const Product& product) {
    const Index held = std::ssize(factors_) + std::ssize(results_);
    Index room = availableDeviceMemory() * 9 / 10 + held * tileBytes(side_);
    room = memoryLimit_ > 0 ? std::min(room, memoryLimit_) : room;
    requireMemory("a product", static_cast<double>(kFewestSlots * tileBytes(kSmallestSide)), room,
                  "GPU memory");
    // With too few tiles, nothing would overlap.
    const Index longest = std::max({product.rows, product.inner, product.columns});
    Index side = kLargestSide;
    while (kFewestSlots * tileBytes(side) > room || (side > 1024 && 3 * side > longest)) {
        side /= 2;
    }
    if (std::exchange(side_, side) != side) {
        factors_.clear();
        results_.clear();
    }
    // All of b, and two rows of a's tiles.
    const Index useful = ceilDiv(product.inner, side) * (ceilDiv(product.columns, side) + 2);
    while (std::ssize(results_) < kResultSlots) {
        results_.push_back(newSlot());
    }
    while (std::ssize(factors_) < std::min(useful, room / tileBytes(side) - kResultSlots)) {
        factors_.push_back(newSlot());
    }
    for (Slot& slot : factors_) {
        slot.holds = nullptr;
    }
}

void TiledProduct::multiply(const Product& product, const std::function<bool()>& stop) {
    makeSlots(product);
    // A band of b's columns stays on the GPU while all of a passes by.
    const Index band =
        side_ * std::max<Index>(1, std::ssize(factors_) / ceilDiv(product.inner, side_) - 2);
    for (Index left = 0; left < product.columns; left += band) {
        const Index right = std::min(left + band, product.columns);
        for (Index row = 0; row < product.rows; row += side_) {
            for (Index column = left; column < right && !stop(); column += side_) {
                multiplyTile(product, row, column);
            }
        }
    }
    // The last download comes after all else.
    checkCuda(cudaStreamSynchronize(downloads_.get()), "finish a product");
}

void TiledProduct::multiplyTile(const Product& product, Index row, Index column) {
    cudaStream_t products = cudaStreamPerThread;
    const Index rows = std::min(side_, product.rows - row);
    const Index columns = std::min(side_, product.columns - column);
    results_.splice(results_.end(), results_, results_.begin());
    const Slot& c = results_.back();
    await(c.used.get(), products);
    for (Index along = 0; along < product.inner; along += side_) {
        const Index inner = std::min(side_, product.inner - along);
        const Slot& a = fetch(product.a + row * product.inner + along, rows, inner, product.inner);
        const Slot& b =
            fetch(product.b + along * product.columns + column, inner, columns, product.columns);
        blas_({a.cells.as<double>(), b.cells.as<double>(), c.cells.as<double>(), rows, inner,
               columns},
              along > 0);
        mark(a.used.get(), products);
        mark(b.used.get(), products);
    }
    mark(c.filled.get(), products);
    await(c.filled.get(), downloads_.get());
    copyTile(product.c + row * product.columns + column, product.columns, c.cells.as<double>(),
             columns, rows, columns, downloads_.get());
    mark(c.used.get(), downloads_.get());
}

TiledProduct::Slot& TiledProduct::fetch(const double* first, Index rows, Index columns,
                                        Index pitch) {
    auto slot = std::ranges::find_if(factors_, [&](const Slot& other) {
        return other.holds == first && other.rows == rows && other.columns == columns;
    });
    if (slot == factors_.end()) {
        slot = factors_.begin();
        slot->holds = first;
        slot->rows = rows;
        slot->columns = columns;
        await(slot->used.get(), uploads_.get());
        copyTile(slot->cells.as<double>(), columns, first, pitch, rows, columns, uploads_.get());
        mark(slot->filled.get(), uploads_.get());
    }
    await(slot->filled.get(), cudaStreamPerThread);
    factors_.splice(factors_.end(), factors_, slot);
    return *slot;
}

} // namespace

TiledMultiply loadTiledBlas(Index memoryLimit) {
    return std::bind_front(&TiledProduct::multiply, std::make_shared<TiledProduct>(memoryLimit));
}

} // namespace tessera
