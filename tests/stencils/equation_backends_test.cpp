#include "base/files.h"
#include "distribute/teams/leader.h"
#include "kinds/stencils/blocks/partitioned_fields.h"
#include "kinds/stencils/optimiser/optimiser.h"
#include "model/kind.h"
#include "model/saving.h"
#include "stencil_models.h"

namespace tessera::test {

/// An equation gives the bits of `reference` on every backend, pass and cut, and after a resume.
class EquationBackendsTest : public QObject {
    Q_OBJECT

    static constexpr Index kSteps = 9;

    static SourceText source() {
        QFETCH_GLOBAL(const QString, text);
        return {"a.stencil", text.toStdString()};
    }

    static void compare(FieldSimulation& fields, Index steps = kSteps) {
        const Fields slow = started(source(), {Backend::Reference});
        slow->advance(kSteps);
        fields.advance(steps);
        QCOMPARE(fields.checksum(), slow->checksum());
        QCOMPARE(fields.time(), slow->time());
        QVERIFY(fields.values() == slow->values());
        for (Index layer = 0; layer < std::ssize(slow->schema().namedLayers()); ++layer) {
            fields.refresh(layer);
            slow->refresh(layer);
            QVERIFY(fields.read(wholeLayer(fields, layer)) == slow->read(wholeLayer(*slow, layer)));
        }
    }

    static void compareUnderPlans(const Execution& execution) {
        const std::vector<stencil::PassPlan> plans =
            plansFor(*modelOf(source())->program(), execution.backend);
        compare(*started(source(), execution, {}, {}, {plans.front()}));
        compare(*started(source(), execution, {}, {}, {plans.back()}));
    }

    static void compareInBlocks(Backend backend) {
        const auto model = modelOf(source());
        PartitionedFields parts({startThreadTeam(std::vector(4, backend), nullptr),
                                 std::vector(4, Execution{backend}),
                                 {{2, 2, 1}}},
                                *model, {Backend::Hybrid});
        parts.start({});
        compare(parts);
    }

private slots:
    void initTestCase_data() {
        QTest::addColumn<QString>("text");
        QTest::newRow("rk4") << R"(grid 150, 140 edges noflux spacing 0.5, 0.7
            field u: f32 = random()  field v: f16 = random()
            boundary u left = sin(time + position(y))  boundary v bottom slope time
            step { v = 0.99 * v }
            evolve by 0.01 with rk4 { u' = laplacian(u) - v + 0.1 * noise()  v' = ddy(v) + u * time }
            view w = ddx(u) * time  report p = w at 100, 80)";
        QTest::newRow("midpoint") << R"(grid 30, 28, 26 edges plane field u: f64 = normal()
            boundary u back = 1  evolve by 0.1 with midpoint { u' = laplacian(u) })";
        QTest::newRow("adaptive") << R"(grid 40, 36 field u: f64 = random()
            evolve by 1 / max(u) with adaptive { u' = laplacian(u) + u - mean(u) }
            step { u = u / max(u) }  view w = u - mean(u)  report variance = mean(w^2))";
    }

    void onThreads() { compareUnderPlans({.backend = Backend::OpenMp, .threads = 3}); }

    void inTiles() {
        const Triple size = modelOf(source())->schema().grid.size;
        compare(*started(source(), {}, {}, {}, {{2, {size[0] * 2 / 3, size[1] * 2 / 3, size[2]}}}));
    }

    void inWavefronts() {
        if (modelOf(source())->schema().dimensions == 1) {
            QSKIP("a line has no slices");
        }
        compare(*started(source(), {}, {}, {}, {{2, {30, 18, 0}}}));
    }

    void inBlocks() { compareInBlocks(Backend::Reference); }
    void inCompiledBlocks() { compareInBlocks(Backend::Serial); }

    void onAGpu() {
        if (!gpu().available()) {
            QSKIP(gpu().problem.c_str());
        }
        compareUnderPlans({Backend::Cuda});
        compareInBlocks(Backend::Cuda);
    }

    void afterAResume() {
        const TemporaryFolder folder;
        const Fields first = started(source(), {Backend::Reference});
        first->advance(4);
        saveSnapshot(*modelOf(source()), folder.path() / "a.tessera", {*first});
        const auto resumed =
            loadScenario({.source = folder.path() / "a.tessera"}).start({Backend::Reference});
        compare(resumed->expect<FieldSimulation>(), kSteps - 4);
    }
};

TESSERA_SUITE(EquationBackendsTest)

} // namespace tessera::test

#include "equation_backends_test.moc"
