#include "base/files.h"
#include "device/early_start.h"
#include "device/gpu.h"
#include "device/gpu_runtime.h"
#include "device/kernel_cache.h"
#include "kinds/automata/kernel_sources.h"
#include "support/backends.h"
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

    void aRuleStartsBeforeItsKernelIsReady_data() {
        QTest::addColumn<QString>("rule");
        QTest::addColumn<Execution>("execution");
        const auto row = [](const char* rule, Backend backend, const char* algorithm) {
            QTest::addRow("%s %s %s", rule, nameOf(backend).data(), algorithm)
                << rule << Execution{.backend = backend, .threads = 2, .algorithm = algorithm};
        };
        // No other test has these rules, so none is in the cache.
        for (const char* rule : {"B0136/S0127", "B27/S348/5", "B378/S236History"}) {
            row(rule, Backend::OpenMp, "dense");
            row(rule, Backend::Cuda, "dense");
        }
        row("B368/S2358", Backend::Serial, "hash");
    }
    void aRuleStartsBeforeItsKernelIsReady() {
        QFETCH(const QString, rule);
        QFETCH(const Execution, execution);
        if (execution.backend == Backend::Cuda && !gpu().available()) {
            QSKIP(gpu().problem.c_str());
        }
        const Automaton model = automaton(rule.toStdString(), {Region::centred({128, 128})});
        const EarlyStart start(EarlyStart::Seconds::zero());
        const auto early = model.instantiate(execution);
        const auto slow = model.instantiate({Backend::Reference});
        const auto compare = [&](std::uint64_t seed) {
            for (Simulation* simulation : {early.get(), slow.get()}) {
                simulation->as<GridSimulation>()->fill(model.grid().extent, model.soup(0.4, seed));
                simulation->advance(27);
            }
            QCOMPARE(early->checksum(), slow->checksum());
        };
        compare(1);
        QVERIFY(early->timings().general > 0);
        QTRY_VERIFY_WITH_TIMEOUT(!isAwaitingKernel(), 100'000);
        const double general = early->timings().general;
        compare(2);
        QCOMPARE(early->timings().general, general);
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
