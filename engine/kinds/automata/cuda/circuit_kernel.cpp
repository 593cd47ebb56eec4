#include "kinds/automata/cuda/device_kernel.h"

#include "kinds/automata/kernel_sources.h"

namespace tessera {
namespace {

constexpr Index kWritingLanesPerBlock =
    Index{cuda_pass::kBlockThreads} / cuda_pass::kWarpLanes * cuda_pass::kWritingLanes;
static_assert(cuda_pass::kRowsAhead <= GridLayout::kSlackRows);

/// On an H100, in a second: gates on cells, and cells of a plane that are read and written.
constexpr double kGateRate = 3.6e14;
constexpr double kPlaneRate = 8e12;
/// A cell costs this share in a band of what it does in a patch, whose rows are scattered in
/// memory.
constexpr double kBandCost = 0.08;

class DeviceCircuitKernel : public DeviceKernel {
public:
    DeviceCircuitKernel(std::string image, bool clip, Index depth, const RuleProgram& program)
        : module_(std::move(image)), shallow_(load(clip ? "shallowClipped" : "shallow")),
          deep_(load(clip ? "deepClipped" : "deep")), depth_(depth), phases_(program.phases),
          rate_(std::min(kGateRate / program.gates,
                         kPlaneRate * static_cast<double>(depth) / program.planes)) {}

    Shape shape() const override {
        return {{cuda_pass::kPatchGroups * cuda_pass::kGroupCells, cuda_pass::kPatchRows},
                depth_,
                rate_,
                kBandCost};
    }

    Index depthFor(Index steps, Index generation) const override {
        return steps >= depth_ && generation % phases_ == 0 ? depth_ : 1;
    }

    void queuePatches(const Stream& stream, const DevicePass& pass,
                      const cuda_pass::PatchQueue& queue) const override {
        const Entry& entry = entriesFor(pass).patches;
        const Index blocks =
            ceilDiv(pass.lattice.count() * cuda_pass::kPatchLanes, cuda_pass::kBlockThreads);
        stream.launch(entry.kernel, std::min(blocks, entry.residentBlocks),
                      cuda_pass::kBlockThreads, inBands(pass, 0, cuda_pass::kPatchRows), queue);
    }

    bool hasDensePass() const override { return true; }

    void queueDensePass(const Stream& stream, const DevicePass& pass,
                        Index marginRows) const override {
        const Entry& entry = entriesFor(pass).bands;
        const Index groupsPerRow = pass.layout.pitch / 2;
        // Every band pays to fill its pipeline, so there are only as many as keep the device full.
        const Index bands =
            std::max<Index>(1, entry.residentBlocks * kWritingLanesPerBlock / groupsPerRow);
        const Index rows = pass.layout.extent.height() + 2 * marginRows;
        const cuda_pass::Pass cut =
            inBands(pass, marginRows, std::min(ceilDiv(rows, bands), Index{1} << 30));
        stream.launch(entry.kernel, ceilDiv(cut.bands * groupsPerRow, kWritingLanesPerBlock),
                      cuda_pass::kBlockThreads, cut);
    }

protected:
    cuda_pass::Pass inBands(const DevicePass& pass, Index marginRows, Index bandRows) const {
        const GridLayout& layout = pass.layout;
        const Region& grid = layout.extent;
        const Index rows = grid.height() + 2 * marginRows;
        const Index firstGroup = layout.offsetOf(layout.firstWord, grid.top - marginRows) / 2;
        const Index firstCell = layout.firstWord * kWordCells;
        return {.source = pass.source + firstGroup,
                .target = pass.target + firstGroup,
                .groupsPerRow = layout.pitch / 2,
                .groupsPerPlane = layout.planeWords() / 2,
                .rows = rows,
                .bandRows = std::min(bandRows, rows),
                .bands = ceilDiv(rows, bandRows),
                .gridLeft = grid.left - firstCell,
                .gridRight = grid.right - firstCell,
                .phase = static_cast<int>(floorMod(pass.generation, phases_))};
    }

private:
    struct Entry {
        GpuKernel kernel;
        Index residentBlocks;
    };
    struct Entries {
        Entry bands;
        Entry patches;
    };

    Entries load(const std::string& name) const {
        const auto entry = [&](const char* suffix) {
            GpuKernel kernel = module_.kernel(name + suffix);
            return Entry{kernel, residentBlocks(kernel, cuda_pass::kBlockThreads)};
        };
        return {entry("Bands"), entry("Patches")};
    }

    const Entries& entriesFor(const DevicePass& pass) const {
        return pass.depth == depth_ ? deep_ : shallow_;
    }

    DeviceModule module_;
    Entries shallow_;
    Entries deep_;
    Index depth_;
    int phases_;
    double rate_;
};

/// A rule of two states also has kernels/cuda_tiles.cu.
class DeviceTwoStateKernel final : public DeviceCircuitKernel {
public:
    DeviceTwoStateKernel(std::string image, std::string tileImage, bool clip, Index depth,
                         const RuleProgram& program)
        : DeviceCircuitKernel(std::move(image), clip, depth, program),
          tileModule_(std::move(tileImage)),
          tiles_(tileModule_.kernel(clip ? "clippedTiles" : "tiles")) {}

    bool queueWholeRound(const Stream& stream, const DevicePass& pass) const override {
        // A tile for each multiprocessor.
        const Index groupsPerRow = pass.layout.pitch / 2;
        const Index bands = gpu().multiprocessors / groupsPerRow;
        if (bands == 0 || pass.depth < cuda_pass::kMaxDepth ||
            pass.depth > cuda_pass::kMostTileDepth) {
            return false;
        }
        const cuda_pass::Pass cut = inBands(pass, 0, ceilDiv(pass.layout.extent.height(), bands));
        const Index tileRows = cut.bandRows + 2 * pass.depth;
        if (tileRows > cuda_pass::kMostTileRows) {
            return false;
        }
        stream.launch(tiles_, cut.bands * groupsPerRow, static_cast<int>(tileRows), cut,
                      static_cast<int>(pass.depth));
        return true;
    }

private:
    DeviceModule tileModule_;
    GpuKernel tiles_;
};

} // namespace

std::unique_ptr<DeviceKernel> makeDeviceCircuitKernel(const Rule& rule, bool clip) {
    if (rule.isLife()) {
        return std::make_unique<DeviceTwoStateKernel>(
            builtInImage("cuda_pass"), builtInImage("cuda_tiles"), clip, cuda_pass::kMaxDepth,
            RuleProgram{.gates = 8});
    }
    const std::optional<RuleProgram> program = programFor(rule, GateSet::ThreeInput);
    if (!program) {
        return nullptr;
    }
    std::string image = compileForDevice(cudaKernelSource(*program, clip), gpu().architecture);
    if (program->planes > 1) {
        return std::make_unique<DeviceCircuitKernel>(std::move(image), clip, cudaDepthFor(*program),
                                                     *program);
    }
    return std::make_unique<DeviceTwoStateKernel>(
        std::move(image), compileForDevice(cudaSmallGridSource(*program), gpu().architecture), clip,
        cudaDepthFor(*program), *program);
}

} // namespace tessera
