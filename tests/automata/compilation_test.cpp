#include "base/files.h"
#include "device/gpu_runtime.h"
#include "device/kernel_cache.h"
#include "kinds/automata/kernel_sources.h"
#include "support/models.h"

namespace tessera::test {

class CompilationTest : public QObject {
    Q_OBJECT

private slots:
    void cudaKernelsCompileWithoutAGpu() {
#if TESSERA_WITH_CUDA
        const std::string image = compileForDevice(
            cudaKernelSource(programFor(*parseRule("B2/S345/4"), GateSet::ThreeInput).value(),
                             true),
            90);
        QVERIFY(image.starts_with("\177ELF"));
        QVERIFY(image.find("deepClippedBands") != std::string::npos);
#else
        QSKIP("this build has no CUDA");
#endif
    }

    void theCacheCompilesOnceAndSurvivesDamage() {
        int compilations = 0;
        const auto compile = [&] { return "binary " + std::to_string(++compilations); };
        const KernelSource source{.main = {"a.cpp", "text"}};
        QCOMPARE(cachedKernel(source, "one", compile), "binary 1");
        QCOMPARE(cachedKernel(source, "one", compile), "binary 1");
        QCOMPARE(cachedKernel(source, "two", compile), "binary 2");
        for (const auto& file : std::filesystem::directory_iterator(kernelCacheFolder())) {
            std::filesystem::resize_file(file, file.file_size() - 1);
        }
        QCOMPARE(cachedKernel(source, "one", compile), "binary 3");
    }
};

TESSERA_SUITE(CompilationTest)

} // namespace tessera::test

#include "compilation_test.moc"
