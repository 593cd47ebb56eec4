// `hybrid`: arrays stay in pinned host memory, where launches run as on `openmp`. The rows of a
// product are shared between the GPU and the CPU, after phiGEMM (Spiga and Girotto, 2012).

#include "kinds/arrays/executors/host_executor.h"
#include "kinds/arrays/executors/product_split.h"

#include <future>

namespace tessera::array {
namespace {

/// A thinner product is not worth the GPU's transfers.
constexpr Index kThinnestShared = 127;

class HybridExecutor final : public HostExecutor {
public:
    explicit HybridExecutor(const Assignment& assignment)
        : HostExecutor(assignment, [this](Index bytes) { return pinned(bytes); }) {
        if (assignment.hasProducts) {
            const ScopedTimer timer(timings().compile);
            tiles_ = loadTiledBlas(execution().deviceMemory);
            split_ = measuredSplit();
        }
    }

    void multiply(const Product& product) override {
        if (std::min({product.rows, product.inner, product.columns}) < kThinnestShared) {
            return HostExecutor::multiply(product);
        }
        const std::optional<double> fixed = execution().split;
        const Index cpuRows = fixed ? std::llround((1 - *fixed) * static_cast<double>(product.rows))
                                    : split_->cpuRows(product.rows);
        const Index gpuRows = product.rows - cpuRows;
        auto cpuSeconds = std::async(std::launch::async,
                                     [&] { return onCpu(product.rowsFrom(gpuRows, cpuRows)); });
        const double gpuSeconds = onGpu(product.rowsFrom(0, gpuRows));
        if (const double seconds = cpuSeconds.get(); cpuRows > 0 && gpuRows > 0) {
            split_->note(gpuRows, gpuSeconds, cpuRows, seconds);
        }
    }

private:
    double onCpu(const Product& product) {
        const Stopwatch spent;
        HostExecutor::multiply(product);
        return spent.seconds();
    }

    double onGpu(const Product& product) {
        const Stopwatch spent;
        tiles_(product, [this] { return isCancelled(); });
        throwIfCancelled();
        return spent.seconds();
    }

    /// A thin product shows the CPU as it will be used. The GPU's is large enough to hide much of
    /// its transfers.
    ProductSplit measuredSplit() {
        // Through a small memory, a large product would take very many tiles.
        const auto limit = static_cast<double>(execution().deviceMemory);
        const Index side =
            limit > 0 ? std::clamp<Index>(std::llround(std::sqrt(limit) / 2), 256, 4096) : 4096;
        constexpr Index kCpuRows = 64;
        const Array factor = zeros({side, side, 1}, Space::Host);
        const Array result = zeros({side, side, 1}, Space::Host);
        const double* cells = &factor.address().cells->real;
        const Product trial{cells, cells, &result.address().cells->real, side, side, side};
        const double gpuSeconds = std::min(onGpu(trial), onGpu(trial));
        return {static_cast<double>(side) / gpuSeconds,
                kCpuRows / onCpu(trial.rowsFrom(0, kCpuRows))};
    }

    /// Null for an array that is too small to be part of a shared product.
    Memory pinned(Index bytes) {
        if (!tiles_ || bytes < kThinnestShared * kThinnestShared * Index{sizeof(Cell)}) {
            return nullptr;
        }
        // Pinning is slow, and is done for the transfers. The trial's is part of its own time.
        double ignored = 0;
        const ScopedTimer timer(split_ ? timings().transfer : ignored);
        return allocatePinned(bytes);
    }

    TiledMultiply tiles_;
    std::optional<ProductSplit> split_;
};

} // namespace

std::unique_ptr<Executor> makeHybridExecutor(const Assignment& assignment) {
    return std::make_unique<HybridExecutor>(assignment);
}

} // namespace tessera::array
