#include "compute/cuda/device_compiler.h"
#include "compute/cuda/runtime.h"
#include "compute/gpu.h"
#include "compute/host_memory.h"
#include "stencils/compiled_simulation.h"
#include "stencils/deep_pass.h"
#include "stencils/kernel_printer.h"

#include <limits>

namespace tessera::stencil {
namespace {

constexpr std::uint64_t kNoFailure = std::numeric_limits<std::uint64_t>::max();
/// For the kernels that stride over their items.
constexpr int kItemThreads = 256;
constexpr Index kWarpsInBlock = kItemThreads / 32;

Index itemBlocks(Index items) {
    return std::min(ceilDiv(items, kItemThreads), 4 * gpu().multiprocessors);
}

class CudaDevice final : public Device {
public:
    explicit CudaDevice(const Program& program)
        : program_(program), module_(compileForDevice(cudaKernelsOf(program), gpu().architecture)) {
        for (const Stage& stage : program.stages) {
            const auto [width, height, depth] = stage.shape.size;
            const Index blocks = ceilDiv(width, kBlockColumns) *
                                 ceilDiv(height, threadRowsOf(program, stage)) * depth;
            if (blocks > std::numeric_limits<int>::max()) {
                throw InputError("this grid has too many rows for a GPU");
            }
            stages_.push_back({module_.kernel("stage" + std::to_string(stages_.size())), blocks});
        }
        for (std::size_t index = 0; index < program.reductions.size(); ++index) {
            terms_.push_back(module_.kernel("term" + std::to_string(index)));
        }
        if (const std::optional<DeepPass> pass = deepPassOf(program)) {
            planDeepPass(pass->steps);
        }
        stream_.upload(&kNoFailure, failure_, failure_.size());
    }

    std::byte* allocate(Index bytes) override {
        stream_.clear(buffers_.emplace_back(bytes));
        return buffers_.back().as<std::byte>();
    }

    void copy(const void* from, void* to, Index bytes) override {
        checkCuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_.get()),
                  "copy a field");
        stream_.wait();
    }

    void fillMargins(const MarginCall& call) override {
        stream_.launch(fillMargins_,
                       itemBlocks(call.innerCount * 2 * call.margin * call.outerCount),
                       kItemThreads, call);
    }

    void runStage(Index stage, const Call& given) override {
        Call call = given;
        call.failure = failure_.as<unsigned long long>();
        stream_.launch(stages_[stage].kernel, stages_[stage].blocks, kBlockColumns, call);
    }

    void runDeepPass(const Call& given) override {
        Call call = given;
        call.failure = failure_.as<unsigned long long>();
        stream_.launch(deep_.kernel, deep_.blocks, kPassThreads, call, bandRows_);
    }

    std::optional<std::uint64_t> takeFailure() override {
        std::uint64_t code = kNoFailure;
        stream_.download(failure_, &code, failure_.size());
        if (code == kNoFailure) {
            return std::nullopt;
        }
        stream_.upload(&kNoFailure, failure_, failure_.size());
        return code;
    }

    std::vector<Tally> tally(Index reduction, const Call& given) override {
        const Index blocks = itemBlocks(program_.reductions[reduction].shape.cells());
        std::vector<Tally> parts(blocks * kWarpsInBlock);
        const Index bytes = std::ssize(parts) * Index{sizeof(Tally)};
        tallies_.reserve(bytes);
        Call call = given;
        call.tallies = tallies_.as<Tally>();
        stream_.launch(terms_[reduction], blocks, kItemThreads, call);
        stream_.download(tallies_, parts.data(), bytes);
        return parts;
    }

private:
    struct Launch {
        cudaKernel_t kernel;
        Index blocks;
    };

    /// Every band of rows pays to fill its pipeline, so there are few: enough to fill the device
    /// three times, which evens out the slower warps beside a plane's edges.
    void planDeepPass(Index steps) {
        constexpr Index kWaves = 3;
        deep_.kernel = module_.kernel("deep");
        const auto [width, height, depth] = program_.grid.size;
        const Index strips = ceilDiv(width, kStripColumns - 2 * steps);
        const Index bands =
            std::max<Index>(1, kWaves * residentBlocks(deep_.kernel, kPassThreads) / strips);
        bandRows_ = static_cast<int>(std::max(steps, ceilDiv(height, bands)));
        deep_.blocks = strips * ceilDiv(height, bandRows_);
    }

    const Program& program_;
    Stream stream_;
    DeviceModule module_;
    cudaKernel_t fillMargins_ = module_.kernel("fillMargins");
    std::vector<Launch> stages_;
    std::vector<cudaKernel_t> terms_;
    Launch deep_{};
    int bandRows_ = 0;
    std::vector<DeviceBuffer> buffers_;
    DeviceBuffer failure_{sizeof kNoFailure};
    DeviceBuffer tallies_;
};

} // namespace

std::unique_ptr<Device> makeCudaDevice(const Program& program, double bytes) {
    requireMemory("a " + formatShape(program) + " grid", bytes, availableDeviceMemory(),
                  "GPU memory");
    return std::make_unique<CudaDevice>(program);
}

} // namespace tessera::stencil
