
#include "device/host/host_compiler.h"
#include "kinds/automata/cpu/small_patch_kernel.h"
#include "kinds/automata/kernel_sources.h"

extern "C" tessera::cpu_pass::Kernel tesseraLifePassSse2, tesseraLifePassAvx2,
    tesseraLifePassAvx512;
extern "C" tessera::cpu_pass::PatchKernel tesseraLifePatchesSse2, tesseraLifePatchesAvx2,
    tesseraLifePatchesAvx512;
extern "C" tessera::cpu_pass::RowKernel tesseraLifeRowsSse2, tesseraLifeRowsAvx2,
    tesseraLifeRowsAvx512;

namespace tessera {
namespace {

struct EntryPoints {
    cpu_pass::Kernel* dense;
    cpu_pass::PatchKernel* patches;
    cpu_pass::RowKernel* rows;
};

constexpr std::array kLifeKernels{
    EntryPoints{tesseraLifePassSse2, tesseraLifePatchesSse2, tesseraLifeRowsSse2},
    EntryPoints{tesseraLifePassAvx2, tesseraLifePatchesAvx2, tesseraLifeRowsAvx2},
    EntryPoints{tesseraLifePassAvx512, tesseraLifePatchesAvx512, tesseraLifeRowsAvx512}};

class HostCircuitKernel final : public SmallPatchKernel {
public:
    HostCircuitKernel(EntryPoints entryPoints, std::unique_ptr<HostModule> module)
        : entryPoints_(entryPoints), module_(std::move(module)) {}

    cpu_pass::Kernel* denseKernel() const override { return entryPoints_.dense; }
    cpu_pass::RowKernel* rowKernel() const override { return entryPoints_.rows; }
    bool isBitSliced() const override { return true; }
    void evolve(const cpu_pass::PatchBatch& batch) const override { entryPoints_.patches(&batch); }

private:
    EntryPoints entryPoints_;
    /// Null for Life, whose kernels are part of the program.
    std::unique_ptr<HostModule> module_;
};

} // namespace

std::unique_ptr<HostKernel> makeHostCircuitKernel(const Rule& rule, InstructionSet instructionSet) {
    if (rule.isLife()) {
        return std::make_unique<HostCircuitKernel>(
            kLifeKernels.at(static_cast<std::size_t>(instructionSet)), nullptr);
    }
    const std::optional<RuleProgram> program = programFor(
        rule, instructionSet == InstructionSet::Avx512 ? GateSet::ThreeInput : GateSet::TwoInput);
    if (!program) {
        return nullptr;
    }
    const bool dense = rule.stateCount() == 2;
    auto module = std::make_unique<HostModule>(cpuKernelSource(*program, dense), instructionSet);
    const SharedLibrary& library = module->library();
    const EntryPoints entryPoints{dense ? library.function<cpu_pass::Kernel>(kCpuPassName)
                                        : nullptr,
                                  library.function<cpu_pass::PatchKernel>(kCpuPatchesName),
                                  library.function<cpu_pass::RowKernel>(kCpuRowsName)};
    return std::make_unique<HostCircuitKernel>(entryPoints, std::move(module));
}

} // namespace tessera
