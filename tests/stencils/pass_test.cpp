#include "base/files.h"
#include "kinds/stencils/optimiser/optimiser.h"
#include "kinds/stencils/running/pass_tuner.h"
#include "kinds/stencils/running/pipeline/pipeline.h"
#include "random_model.h"
#include "stencil_models.h"
#include <thread>

namespace tessera::test {

/// Several steps in one pass, against `reference`.
class PassTest : public QObject {
    Q_OBJECT

    static void compare(const SourceText& source, const std::vector<Index>& size,
                        const Execution& execution, const std::vector<stencil::PassPlan>& plans,
                        Index steps) {
        const Fields slow = started(source, {Backend::Reference}, size);
        slow->advance(steps);
        QVERIFY(!plans.empty());
        for (const stencil::PassPlan& plan : plans) {
            const Fields fast = started(source, execution, size, {}, {plan});
            QCOMPARE(fast->preferredSteps(), plan.steps);
            fast->advance(steps);
            QVERIFY2(fast->checksum() == slow->checksum(),
                     (describe(plan) + '\n' + source.text()).c_str());
        }
    }

    static std::vector<stencil::PassPlan> someGpuPlans(const stencil::Program& program) {
        std::vector<stencil::PassPlan> all = gpuPlansFor(optimised(program));
        std::erase(all, stencil::PassPlan{});
        return all.size() <= 3 ? all : std::vector{all.front(), all[all.size() / 2], all.back()};
    }

    static void addSeeds(int count) {
        QTest::addColumn<int>("seed");
        for (int seed = 0; seed < count; ++seed) {
            QTest::addRow("%d", seed) << seed;
        }
    }

    static constexpr stencil::PassPlan kSmallTiles{4, {40, 30, 1}};
    static inline const Execution kThreads{.backend = Backend::OpenMp, .threads = 3};

private slots:
    void randomModelsOnTiles_data() { addSeeds(6); }
    void randomModelsOnTiles() {
        QFETCH(const int, seed);
        const SourceText source("random", RandomModel(seed).text(seed % 3 == 2 ? 14 : 70));
        const stencil::Program program = stencil::lower(source);
        stencil::PassPlan plan{seed % 3 == 2 ? 1 : 2, program.grid.size};
        const Triple halo = reachOf(program, program.stepStages(), plan.steps);
        for (int axis = 0; axis < program.dimensions; ++axis) {
            plan.tile.at(axis) =
                std::min(plan.tile.at(axis),
                         canCut(program, axis) ? 2 * halo.at(axis) + 9 : stencil::kSideLimit);
        }
        compare(source, {}, kThreads, {plan}, 5);
    }

    void randomModelsInWavefronts_data() {
        addSeeds(qEnvironmentVariableIsSet("TESSERA_MANY_MODELS") ? 200 : 8);
    }
    void randomModelsInWavefronts() {
        QFETCH(const int, seed);
        const SourceText source("random", RandomModel(seed).nearText(3));
        compare(source, {20 + seed, 3 + seed % 19, 25 - seed % 23}, kThreads,
                {{2 + seed % 3, {0, 2 + seed % 7, 0}}}, 9);
    }

    void flatRandomModelsInWavefronts_data() { randomModelsInWavefronts_data(); }
    /// Some have rows of several runs.
    void flatRandomModelsInWavefronts() {
        QFETCH(const int, seed);
        const SourceText source("random", RandomModel(seed).nearText(2, 2));
        compare(source, {seed % 4 == 0 ? 4100 + seed : 20 + seed, 25 - seed % 23}, kThreads,
                {{2 + seed % 3, {0, 1, 0}}}, 9);
    }

    void randomModelsOnAGpu_data() { addSeeds(gpu().available() ? 48 : 1); }
    void randomModelsOnAGpu() {
        if (!gpu().available()) {
            QSKIP(gpu().problem.c_str());
        }
        QFETCH(const int, seed);
        const SourceText source("random", RandomModel(seed).nearText());
        compare(source, {}, {Backend::Cuda}, someGpuPlans(stencil::lower(source)), 13);
    }

    void aGpuCoversEveryTileBetweenWalls() {
        if (!gpu().available()) {
            QSKIP(gpu().problem.c_str());
        }
        for (const std::string edges : {"plane", "noflux"}) {
            const SourceText source("walled", "grid 700, 90 edges " + edges +
                                                  " field u: f32 = random() "
                                                  "step { u = u + 0.2 * laplacian(u) }");
            compare(source, {}, {Backend::Cuda}, {{4, {128, 1}, 4, 1, 2}}, 13);
        }
    }

    void shippedModels() {
        for (const char* name :
             {"gray-scott", "cahn-hilliard", "wave", "forest-fire", "diffusion-3d", "seismic"}) {
            const SourceText source = shippedText(name);
            const bool flat = stencil::lower(source).dimensions == 2;
            const std::vector<Index> size =
                flat ? std::vector<Index>{132, 70} : std::vector<Index>{68, 36, 18};
            compare(source, size, kThreads,
                    {flat ? kSmallTiles : stencil::PassPlan{2, {32, 16, 12}}}, 13);
            if (gpu().available()) {
                compare(source, size, {Backend::Cuda},
                        someGpuPlans(*modelOf(source, size)->program()), 13);
            }
        }
    }

    /// A GPU flushes doubles by hand, and only in the tiles that have tiny ones.
    void doublesFadeAwayAlikeOnAGpu() {
        if (!gpu().available()) {
            QSKIP(gpu().problem.c_str());
        }
        const SourceText source(
            "fading",
            "grid 512, 300 edges plane field u: f64 = if x < 40 then 1e-290 * random() else 0 "
            "step { u = 0.01 * (u + u[1, 0] - u[-1, 0] + u[0, 1]) }");
        compare(source, {}, {Backend::Cuda}, someGpuPlans(stencil::lower(source)), 12);
    }

    void aFailureWithinAPassIsNamedExactly_data() {
        QTest::addColumn<QString>("formula");
        QTest::addRow("it stays") << "b * (if x == 69 and y == 7 and step > 40 then 1e10 else 1)";
        QTest::addRow("it is gone a step later")
            << "if x == 69 and y == 7 then 1 / f32(step - 44) else b";
    }
    void aFailureWithinAPassIsNamedExactly() {
        QFETCH(const QString, formula);
        const SourceText source(
            "a", "grid 128, 64 field a: f32 field b: f32 = 1 step { a = a[1, 0] + 1 b = " +
                     formula.toStdString() + " }");
        const auto failureOn = [&](const Execution& execution, const stencil::PassPlan& plan) {
            return errorOf<BlowUpError>(
                [&] { started(source, execution, {}, {}, {plan})->advance(200); });
        };
        QCOMPARE(failureOn(kThreads, {6, {40, 30, 1}}), "b turned to NaN or infinity in step 44");
        const SourceText deep(
            "a", "grid 128, 64, 5 field b: f32 = 1 step { b = " + formula.toStdString() + " }");
        QCOMPARE(errorOf<BlowUpError>([&] {
                     started(deep, kThreads, {}, {}, {{6, {0, 9, 0}}})->advance(200);
                 }),
                 "b turned to NaN or infinity in step 44");
        if (gpu().available()) {
            QCOMPARE(failureOn({Backend::Cuda}, {6, {128, 1}, 4, 1, 2}),
                     "b turned to NaN or infinity in step 44");
        }
    }

    void stepsThatAreLeftOverGetAPassOfTheirOwn() {
        const SourceText source(
            "a",
            "grid 1200, 1800 field u: f64 = random() evolve by 0.1 with rk4 { u' = laplacian(u) }");
        const Fields stepped = started(source, kThreads, {}, {}, {{4, {0, 1, 0}}, {}});
        const auto partsOfAStep = [&] {
            int parts = 0;
            stepped->advance(1);
            stepped->visitWork([&](auto&&...) { ++parts; });
            return parts;
        };
        const int inStages = partsOfAStep();
        QTRY_VERIFY_WITH_TIMEOUT(partsOfAStep() != inStages, 60'000);
        stepped->advance(7);
        const Fields plain = started(source, kThreads, {}, {}, {stencil::PassPlan{}});
        plain->advance(stepped->clock());
        QCOMPARE(stepped->checksum(), plain->checksum());
    }

    void aFaultWithinAPassIsNamedExactly() {
        const SourceText source("a", "grid 128, 64 field a: i32 field b: i32 step { a = a[1, 0] + 1"
                                     " if x == 69 and y == 7 { b = div(9, a - 43) } }");
        const auto failureOn = [&](const Execution& execution, const stencil::PassPlan& plan) {
            return errorOf<BlowUpError>(
                [&] { started(source, execution, {}, {}, {plan})->advance(200); });
        };
        const QString onTiles = failureOn(kThreads, {6, {40, 30, 1}});
        TESSERA_CONTAINS(onTiles, "a:1:91");
        TESSERA_CONTAINS(onTiles, "step 44");
        if (gpu().available()) {
            QCOMPARE(failureOn({Backend::Cuda}, {6, {128, 1}, 4, 1, 2}), onTiles);
        }
    }

    void theReachOfStaggeredDifferencesIsTheirSum() {
        const stencil::Program seismic = stencil::lower(shippedText("seismic"));
        QCOMPARE(reachOf(seismic, seismic.stepStages(), 3), (Triple{3, 3, 3}));
        const stencil::Program mirrored =
            stencil::lower({"a", "grid 9, 9 edges noflux, plane field a: f32 field b: f32 step { a "
                                 "= b[2, 2] } step { b = a[-1, -1] }"});
        QCOMPARE(reachOf(mirrored, mirrored.stepStages()), (Triple{3, 2, 0}));
    }

    void theTunerKeepsAndRemembersTheFastestPlan() {
        const TemporaryFolder folder;
        const std::vector<stencil::PassPlan> plans{{2}, {4}, {6}, {}};
        const auto make = [](const stencil::PassPlan& plan) -> stencil::PassKernel {
            return plan.steps == 4
                       ? throw UnavailableError("too large")
                       : stencil::PassKernel{[](const stencil::Call&, stencil::ThreadShares&) {}};
        };
        stencil::PassTuner tuner(plans, make, folder.path() / "plan");
        tuner.waitForFirstPass(std::chrono::hours(1));
        QCOMPARE(tuner.plan().steps, 2);
        while (!tuner.settled()) {
            tuner.note(tuner.plan().steps == 6 ? 30 : 20, 0.01);
            std::this_thread::yield();
        }
        QCOMPARE(tuner.plan().steps, 6);

        stencil::PassTuner later(plans, make, folder.path() / "plan");
        later.waitForFirstPass(std::chrono::hours(1));
        QVERIFY(later.settled());
        QCOMPARE(later.plan().steps, 6);
    }

    void aModelIsInterpretedUntilItIsCompiled() {
        for (const int seed : {70, 71, 72, 73}) {
            const bool onGpu = seed > 71;
            if (onGpu && !gpu().available()) {
                QSKIP(gpu().problem.c_str());
            }
            const SourceText source("random", RandomModel(seed).text(9));
            const EarlyStart start(EarlyStart::Seconds::zero());
            const Fields early = started(source, onGpu ? Execution{Backend::Cuda} : kThreads);
            const Fields slow = started(source, {Backend::Reference});
            for (bool wasAwaiting = true; wasAwaiting;) {
                wasAwaiting = isAwaitingKernel();
                early->advance(1);
                slow->advance(1);
                QCOMPARE(early->checksum(), slow->checksum());
                QVERIFY(early->values() == slow->values());
            }
            QVERIFY(early->timings().general > 0);
        }
    }

    void aPlanThatDoesNotFitGivesWayToTheNext() {
        const auto make = [](const stencil::PassPlan& plan) {
            return plan.steps > 4
                       ? throw UnavailableError("too large")
                       : stencil::PassKernel{[](const stencil::Call&, stencil::ThreadShares&) {}};
        };
        stencil::PassTuner tuner({{8}, {6}, {4}, {}}, make, std::nullopt);
        tuner.waitForFirstPass(std::chrono::hours(1));
        QCOMPARE(tuner.plan().steps, 4);
    }

    void aSlowCompilerHoldsUpNeitherTheStartNorTheEnd() {
        std::promise<void> compiler;
        const auto make = [done = compiler.get_future().share()](const stencil::PassPlan&) {
            done.wait();
            return stencil::PassKernel{[](const stencil::Call&, stencil::ThreadShares&) {}};
        };
        stencil::PassTuner tuner({{4}, {}}, make, std::nullopt);
        {
            stencil::PassTuner replaced({{4}, {}}, make, std::nullopt);
            replaced.waitForFirstPass({});
        }
        tuner.note(1, 0.01);
        const bool wentWithout = !tuner.pass() && tuner.plan().steps == 0;
        compiler.set_value();
        QVERIFY(wentWithout);
        while (!tuner.settled()) {
            tuner.note(1, 0.01);
        }
        QCOMPARE(tuner.plan().steps, 4);
    }

    void plansFitASmallerGpu() {
        const stencil::GpuLimits turing{40, 64 << 10};
        for (const char* name : {"diffusion-3d", "seismic", "himeno"}) {
            const stencil::Program program = optimised(stencil::lower(shippedText(name)));
            const stencil::PassProgram pass(program);
            const auto mostShared = [&](const stencil::GpuLimits& limits) {
                int most = 0;
                for (const stencil::PassPlan& plan : gpuPlansFor(program, limits)) {
                    most = std::max(
                        most, plan.steps > 0 ? stencil::Pipeline(pass, plan).sharedBytes() : 0);
                }
                return most;
            };
            QVERIFY(mostShared({}) > turing.sharedBytes);
            QVERIFY(mostShared(turing) > 0 && mostShared(turing) <= turing.sharedBytes);
        }
    }

    void passesFitBetweenChecksOfAStop() {
        const auto program = modelOf(shippedText("heat-red-black"), {4096})->program();
        for (const Backend backend : {Backend::OpenMp, Backend::Cuda}) {
            // Their order depends on this machine's cache.
            const auto plans = plansFor(*program, backend);
            QVERIFY(std::ranges::max(plans, {}, &stencil::PassPlan::steps).steps > 1);
            for (const auto& plan : plans) {
                QVERIFY(plan.steps == 0 || program->stopEvery % plan.steps == 0);
            }
        }
    }
};

TESSERA_SUITE(PassTest)

} // namespace tessera::test

#include "pass_test.moc"
