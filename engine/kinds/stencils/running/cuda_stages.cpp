#include "device/gpu.h"
#include "kinds/stencils/running/kernel_printer.h"
#include "kinds/stencils/running/pipeline/pipeline.h"
#include "kinds/stencils/running/stage_kernels.h"

#include <limits>

namespace tessera::stencil {
namespace {

/// For the kernels that stride over their items.
constexpr int kItemThreads = 256;
constexpr Index kWarpsInBlock = kItemThreads / 32;

Index itemBlocks(Index items) {
    return std::min(ceilDiv(items, kItemThreads), 4 * gpu().multiprocessors);
}

class CudaStages final : public StageKernels {
public:
    CudaStages(const Program& program, std::string image, DeviceBuffer word)
        : program_(program), module_(std::move(image)), failure_(std::move(word)) {
        for (const Stage& stage : program.stages) {
            const auto [width, height, depth] = stage.shape.size;
            const Index rows = threadRowsOf(program, withoutCopies(program, stage));
            const Index blocks = ceilDiv(width, kBlockColumns) * ceilDiv(height, rows) * depth;
            const Index grain =
                std::array<Index, kAxes>{kBlockColumns, rows, 1}.at(program.dimensions - 1);
            if (blocks > std::numeric_limits<int>::max()) {
                throw InputError("this grid has too many rows for a GPU");
            }
            stages_.push_back({module_.kernel("stage" + std::to_string(stages_.size())), grain,
                               blocks / ceilDiv(stage.shape.size.at(program.dimensions - 1), grain),
                               readsMarginsOnGpu(program, withoutCopies(program, stage))});
        }
        for (std::size_t index = 0; index < program.reductions.size(); ++index) {
            terms_.push_back(module_.kernel("term" + std::to_string(index)));
        }
    }

    void fillMargins(const MarginCall& call) override {
        stream_.launch(fillMargins_,
                       itemBlocks(call.innerCount * 2 * call.margin * call.outerCount),
                       kItemThreads, call);
    }

    bool readsMargins(std::optional<Index> stage) const override {
        return !stage || stages_[*stage].readsMargins;
    }

    bool runStage(Index stage, const Call& given) override {
        const Launch& launch = stages_[stage];
        Call call = given;
        const Index first = ceilDiv(call.slabFirst, launch.grain) * launch.blocksInGrain;
        const Index end = ceilDiv(call.slabEnd, launch.grain) * launch.blocksInGrain;
        call.firstBlock = static_cast<unsigned>(first);
        if (end > first) {
            stream_.launch(launch.kernel, end - first, kBlockColumns, call);
        }
        return false;
    }

    unsigned long long* failureWord() override { return failure_.as<unsigned long long>(); }

    std::uint64_t takeFailure() override { return takeFailureFrom(failure_); }

    std::vector<Tally> tally(Index reduction, const Call& given) override {
        const Index cells = program_.reductions[reduction].shape.cells();
        // A tally has a limit on its terms.
        const Index blocks = std::max(itemBlocks(cells), cells >> 26);
        std::vector<Tally> parts(blocks);
        const Index bytes = std::ssize(parts) * Index{sizeof(Tally)};
        tallies_.reserve(bytes * (1 + kWarpsInBlock));
        Call call = given;
        call.tallies = tallies_.as<Tally>();
        stream_.launch(terms_[reduction], blocks, kItemThreads, call);
        stream_.download(tallies_, parts.data(), bytes);
        return parts;
    }

private:
    struct Launch {
        GpuKernel kernel;
        /// The thickness of a layer of blocks along the last axis.
        Index grain;
        Index blocksInGrain;
        bool readsMargins;
    };

    const Program& program_;
    Stream stream_;
    DeviceModule module_;
    GpuKernel fillMargins_ = module_.kernel("fillMargins");
    std::vector<Launch> stages_;
    std::vector<GpuKernel> terms_;
    DeviceBuffer failure_;
    DeviceBuffer tallies_;
};

} // namespace

std::unique_ptr<StageKernels> makeCudaStages(const Program& program, std::string image,
                                             DeviceBuffer word) {
    return std::make_unique<CudaStages>(program, std::move(image), std::move(word));
}

std::uint64_t takeFailureFrom(const DeviceBuffer& word) {
    std::uint64_t code = kNoFailure;
    Stream().download(word, &code, word.size());
    if (code != kNoFailure) {
        Stream().upload(&kNoFailure, word, word.size());
    }
    return code;
}

PassKernel makeCudaPass(const Program& program, const PassPlan& plan) {
    const auto module = std::make_shared<DeviceModule>(
        compileForDevice(cudaPassOf(program, plan), gpu().architecture));
    GpuKernel kernel = module->kernel("pass");
    const PassProgram prepared(program);
    const Pipeline pipeline(prepared, plan);
    const int sharedBytes = pipeline.sharedBytes();
    const Index resident = residentBlocks(kernel, plan.threads(), sharedBytes);
    if (resident == 0) {
        throw UnavailableError("this GPU is too small for a pass of " + describe(plan));
    }
    const auto slices = static_cast<int>(pipeline.bandSlicesFor(resident));
    return {[=, kept = module, tiles = pipeline.tiles()](const Call& call, ThreadShares&) {
                Stream().launchSharing(sharedBytes, kernel,
                                       tiles * ceilDiv(call.slabEnd - call.slabFirst, slices),
                                       plan.threads(), call, slices);
            },
            pipeline.leavesCopies()};
}

} // namespace tessera::stencil
