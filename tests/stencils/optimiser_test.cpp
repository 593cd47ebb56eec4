#include "kinds/stencils/optimiser/optimiser.h"
#include "kinds/stencils/running/field_layout.h"
#include "random_model.h"
#include "stencil_models.h"

#include <QRegularExpression>

namespace tessera::test {

/// What the optimiser finds, and that the kernels which rely on it stay right.
class OptimiserTest : public QObject {
    Q_OBJECT

    static constexpr const char* kIsing = R"(grid 64, 48
        param beta = 0.44
        field s: u8 = random() < 0.5
        function next(a) = if random() < exp(-2 * beta * (2 * a - 1) * (2 * (laplacian(a) + 4 * a) - 4)) then 1 - a else a
        step red { s = next(s) }
        step black { s = next(s) })";

    static stencil::Program optimisedText(const std::string& text) {
        return optimised(stencil::lower({"a", text}));
    }

    /// Does the same to a compiled simulation and to `reference`.
    static void compare(const std::string& text, const std::function<void(const Fields&)>& use) {
        QFETCH_GLOBAL(const Execution, execution);
        const Fields fast = started({"a", text}, execution);
        const Fields slow = started({"a", text}, {Backend::Reference});
        use(fast);
        use(slow);
        QVERIFY2(fast->checksum() == slow->checksum(), text.c_str());
    }

private slots:
    void initTestCase_data() {
        QTest::addColumn<Execution>("execution");
        QTest::addRow("openmp") << Execution{Backend::OpenMp, 2};
        QTest::addRow("cuda") << Execution{Backend::Cuda};
    }
    void init() { TESSERA_SKIP_MISSING_EXECUTION(); }

    void boundsHoldAllThatAFieldCanBecome() {
        for (const auto& [step, expected] :
             std::initializer_list<std::pair<std::string, stencil::Bounds>>{
                 {"1 - n", {0, 1}},
                 {"mod(n + n[1], 7)", {0, 6}},
                 {"min(n + 1, 9)", {0, 9}},
                 {"int(5 * random()) - 2", {-2, 2}},
                 {"n + 1", stencil::Bounds::of<int>()}}) {
            const stencil::Bounds found =
                optimisedText("grid 9 field n: i32 step { n = " + step + " }").bounds.at(0);
            QCOMPARE(std::pair(found.least, found.most), std::pair(expected.least, expected.most));
        }
    }

    void aFunctionOfSmallNumbersBecomesATable() {
        const stencil::Program program = optimisedText(kIsing);
        for (const stencil::NodeId id : program.graph.neededBy(program.stepRoots())) {
            QVERIFY(program.graph[id].type < stencil::Type::F32);
        }
        compare(kIsing, [](const Fields& fields) {
            fields->advance(30);
            fields->configure({{0.1}, 5});
            fields->advance(30);
        });
    }

    void valuesThatTheModelCannotMakeAreSteppedRightly() {
        for (const char* text :
             {kIsing, "grid 64, 48 field s: u8 = x < y step { s = s + s[1, 0] + s[0, 1] > 1 }"}) {
            compare(text, [](const Fields& fields) {
                fields->advance(5);
                fields->write({0, {{3, 4, 0}, {3, 1, 1}}}, "\xFF\x01\x80");
                fields->advance(1);
            });
        }
    }

    void aChanceIsComparedExactly() {
        compare(
            "grid 4096, 8 param p = 0.3 param q = -1 param r = 1 field n: u8 step { n = 4 * n + "
            "int(random() <= p) + 2 * int(r > random()) + int(random() < q) + int(f32(random()) >= "
            "p) }",
            [](const Fields& fields) { fields->advance(3); });
    }

    void aCopyTakesOverItsSourcesMemory() {
        const std::string text =
            "grid 40, 30 edges noflux field u: f32 = random() field old: f32 field older: f32 "
            "step { u = u + 0.1 * laplacian(older) - old[2, 0] / 2  old = u  older = old }";
        const stencil::Program program = stencil::lower({"a", text});
        QCOMPARE(withoutCopies(program, program.stages.back()).writes.size(), 1U);
        compare(text, [](const Fields& fields) { fields->advance(29); });
    }

    void halvesRoundToEvenAndAreComputedAsFloats() {
        QFETCH_GLOBAL(const Execution, execution);
        const SourceText source(
            "a", "grid 6 const v = [2049, 2051, 65519, 2.0^-25, 3 * 2.0^-25, -1 / 3] "
                 "field u: f32 = sum(if x == i then v(i) else 0 for i in 0 .. 5) field h: f16 "
                 "step { h = u } step { u = h * 1024 + 1 - 1 }");
        for (const Execution& each : {execution, Execution{Backend::Reference}}) {
            const Fields fields = started(source, each);
            fields->advance(1);
            QCOMPARE(cellsOf(fields, "h"),
                     (std::vector<double>{2048, 2052, 65504, 0, 0x1p-23, -0.333251953125}));
            QCOMPARE(cellsOf(fields, "u").at(1), 2052 * 1024);
            QCOMPARE(errorOf<BlowUpError>([&] { fields->advance(1); }),
                     "h turned to NaN or infinity in step 2");
        }
    }

    /// The other model has the same additions in a form that is left written out.
    void aLongSumIsALoopWithTheSameBits_data() {
        QTest::addColumn<QString>("sum");
        QTest::addRow("weighted") << "sum(1 / (9 + mod(i * j, 7)) * u[i, j] for j in -9 .. 9 for i "
                                     "in -9 .. 9 if i^2 + j^2 < 80)";
        QTest::addRow("by columns")
            << "sum((u[i, j] - u) * p * d[i, j] for i in -7 .. 9 for j in -9 .. 6)";
        QTest::addRow("nested")
            << "sum(sum(u[i, j] / (20 + i) for i in -abs(j) .. 9) for j in -9 .. 9)";
        QTest::addRow("whole") << "sum((i - 3) * n[i, j] for i in -8 .. 8 for j in -8 .. 8)";
    }
    void aLongSumIsALoopWithTheSameBits() {
        QFETCH_GLOBAL(const Execution, execution);
        QFETCH(const QString, sum);
        const auto modelWith = [](const QString& term) {
            return SourceText("a", fmt::format("grid 150, 14 edges noflux, torus param p = 0.3 "
                                               "field u: f32 = random() field d: f64 = random() "
                                               "field n: u8 = int(9 * random()) step {{ u = ({0} + "
                                               "u) / 999  d = d / 2 }} report r = sum({0})",
                                               term.toStdString()));
        };
        // A test of a coordinate that always holds, in some terms only.
        const QString unlike =
            QString(sum).replace(QRegularExpression(R"((u|n)\[i, j\])"),
                                 R"((if i == 0 and x < 0 then 0 else \1[i, j]))");
        const Fields plain = started(modelWith(unlike), {Backend::Reference});
        QVERIFY(plain->program().graph.sums.empty());
        plain->advance(2);
        for (const Execution& each : {execution, Execution{Backend::Reference}}) {
            const Fields looped = started(modelWith(sum), each);
            QVERIFY(!looped->program().graph.sums.empty());
            looped->advance(2);
            QCOMPARE(looped->checksum(), plain->checksum());
            QCOMPARE(reportOf(looped, "r"), reportOf(plain, "r"));
        }
    }

    void theWidestSumCountsItsCells() {
        QFETCH_GLOBAL(const Execution, execution);
        const Fields fields =
            started({"a", "grid 40, 8 field n: i32 = 1 step { n = sum(n[i, j] for j in -128 .. 128 "
                          "for i in -128 .. 128 if i^2 + j^2 <= 128^2) } report least = min(n)"},
                    execution);
        fields->advance(1);
        // Gauss's circle problem: OEIS A000328.
        QCOMPARE(reportOf(fields, "least"), 51433);
    }

    void nearModelsAgree() {
        for (int seed = 0; seed < (gpu().available() ? 12 : 4); ++seed) {
            compare(RandomModel(100 + seed).nearText(),
                    [](const Fields& fields) { fields->advance(3); });
        }
    }
};

TESSERA_SUITE(OptimiserTest)

} // namespace tessera::test

#include "optimiser_test.moc"
