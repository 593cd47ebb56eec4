#include "kinds/stencils/optimiser/optimiser.h"
#include "kinds/stencils/running/kernel_printer.h"
#include "stencil_models.h"

#if TESSERA_WITH_CUDA
#include "device/gpu_runtime.h"
#endif

namespace tessera::test {

/// NVRTC needs no GPU.
class StencilCompilationTest : public QObject {
    Q_OBJECT

private slots:
    void kernelsCompileForAGpu() {
#if TESSERA_WITH_CUDA
        for (const char* name : {"gray-scott", "heat", "forest-fire", "seismic"}) {
            const stencil::Program program = optimised(stencil::lower(shippedText(name)));
            std::vector<stencil::PassPlan> plans = gpuPlansFor(program);
            std::erase(plans, stencil::PassPlan{});
            for (const KernelSource& source :
                 {cudaKernelsOf(program), cudaPassOf(program, plans.at(0))}) {
                QVERIFY(compileForDevice(source, 90).starts_with("\177ELF"));
                QVERIFY(compileForDevice(source, 75).starts_with("\177ELF"));
            }
        }
#else
        QSKIP("this build has no CUDA");
#endif
    }
};

TESSERA_SUITE(StencilCompilationTest)

} // namespace tessera::test

#include "cuda_compilation_test.moc"
