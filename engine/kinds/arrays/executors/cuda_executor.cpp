// `cuda`: kernels from NVRTC, and products from cuBLAS. Launches queue up, and their failures are
// read only when the host needs a result.

#include "device/gpu.h"
#include "kinds/arrays/executors/compiled_kernels.h"
#include "kinds/arrays/executors/executor.h"

#include <fmt/format.h>

#include <bit>
#include <utility>

namespace tessera::array {
namespace {

struct DeviceKernel {
    DeviceModule module;
    GpuKernel entry;

    DeviceKernel(const KernelSource& source, const std::string& name)
        : module(compileForDevice(source, gpu().architecture)), entry(module.kernel(name)) {}
};

/// A full warp along the first dimension, if it has that many items. Small launches get small
/// blocks, so that they reach every multiprocessor.
Sizes blockFor(const Geometry& geometry) {
    constexpr Index kWarp = 32;
    constexpr Index kDeepest = 64;
    Index threads = kBlockThreads;
    while (threads > kWarp && geometry.items() < 2 * threads * gpu().multiprocessors) {
        threads /= 2;
    }
    const auto along = [&](int axis, Index most) {
        return std::min(most, static_cast<Index>(std::bit_ceil<Bits>(geometry.size[axis])));
    };
    const Index width = along(0, std::max(2 * kWarp, threads / along(1, threads)));
    Sizes block{std::min(width, threads), 1, 1};
    block[1] = along(1, threads / block[0]);
    block[2] = along(2, std::min(kDeepest, threads / block[0] / block[1]));
    return block;
}

class CudaExecutor final : public Executor {
public:
    explicit CudaExecutor(const Assignment& assignment)
        : Executor(assignment), kernels_(program(), timings().compile,
                                         [this](const std::string& code, const Variant& variant) {
                                             return compile(code, variant);
                                         }) {
        const ScopedTimer timer(timings().compile);
        folder_.emplace(sourceAround("fold.cu", "cuda_fold.cu", "", {}), "foldLanes");
        if (assignment.hasProducts) {
            blas_ = loadGpuBlas();
        }
        *flag_.as<int>() = 0;
        moveCancelFlagTo(flag_.as<int>());
        forgetFailure();
    }

    void launch(const CallFrame& kernel, const Geometry& geometry) override {
        constexpr Sizes kLargestGrid{Index{1} << 30, 65535, 65535};
        GpuKernel entry = kernels_.suitedTo(kernel, geometry).entry;
        Call call{geometry, cancelFlag(), {}, ++launches_, status_.as<Status>()};
        packInputs(program(), kernel, call);
        Sizes block = blockFor(geometry);
        if (program().functions[kernel.function].hasGroups()) {
            std::ranges::copy(geometry.groupSize, block.begin());
        }
        unchecked_ = true;
        for (bool more = true; more;) {
            throwIfCancelled();
            Sizes grid{};
            Sizes blocks{};
            for (int axis = 0; axis < kMostDimensions; ++axis) {
                blocks[axis] = ceilDiv(geometry.size[axis], block[axis]);
                grid[axis] = std::min(kLargestGrid[axis], blocks[axis] - call.firstBlock[axis]);
            }
            void* argument = &call;
            stream_.enqueue(entry, {grid, block}, {&argument, 1});
            more = false;
            for (int axis = 0; axis < kMostDimensions && !more; ++axis) {
                call.firstBlock[axis] = (call.firstBlock[axis] + grid[axis]) % blocks[axis];
                more = call.firstBlock[axis] != 0;
            }
        }
    }

    void multiply(const Product& product) override {
        unchecked_ = true;
        blas_(product, false);
    }

    Cell fold(Fold fold) override {
        Array level;
        while (fold.count > kStretch) {
            const Array lanes = allocate({lanesFor(fold.count), 1, 1}, Space::Global);
            stream_.launch(folder_->entry, ceilDiv(lanes.cells(), kBlockThreads), kBlockThreads,
                           fold, lanes.address().cells);
            level = lanes;
            fold.cells = level.address().cells;
            fold.count = level.cells();
        }
        stream_.copy(lastLevel_.as<Cell>(), fold.cells, fold.count * Index{sizeof(Cell)});
        finish();
        fold.cells = lastLevel_.as<Cell>();
        return Executor::fold(fold);
    }

    void finish() override {
        if (!std::exchange(unchecked_, false)) {
            return stream_.wait();
        }
        stream_.download(status_, lastStatus_.as<Status>(), sizeof(Status));
        if (const Status status = *lastStatus_.as<Status>(); status.lastLaunch != kMostWhole) {
            forgetFailure();
            report(status.lastLaunch < 0 ? Failure{Fault::Cancelled} : status.failure);
        }
    }

private:
    DeviceKernel compile(const std::string& code, const Variant& variant) {
        const Index group = cellsIn(variant.groupSize);
        return {sourceAround(
                    "kernel.cu", "cuda_driver.h", code,
                    {fmt::format("-DTESSERA_THREADS={}", group > 0 ? group : kBlockThreads), "-w"}),
                "tesseraKernel"};
    }

    void forgetFailure() {
        const Status none{.lastLaunch = kMostWhole, .item = kMostWhole};
        stream_.upload(&none, status_, sizeof none);
    }

    Stream stream_;
    CompiledKernels<DeviceKernel> kernels_;
    std::optional<DeviceKernel> folder_;
    GpuMultiply blas_;
    DeviceBuffer status_{sizeof(Status)};
    PinnedBuffer lastStatus_{sizeof(Status)};
    PinnedBuffer lastLevel_{kStretch * sizeof(Cell)};
    PinnedBuffer flag_{sizeof(int)};
    Whole launches_ = 0;
    /// Whether anything has been launched since the status was read.
    bool unchecked_ = false;
};

} // namespace

std::unique_ptr<Executor> makeCudaExecutor(const Assignment& assignment) {
    return std::make_unique<CudaExecutor>(assignment);
}

} // namespace tessera::array
