#include "random_model.h"
#include "stencil_models.h"

#include <fmt/format.h>

namespace tessera::test {

/// Every compiled backend against `reference`, bit for bit.
class AgreementTest : public QObject {
    Q_OBJECT

    static void compare(const SourceText& source, Index steps,
                        const std::vector<Index>& size = {}) {
        QFETCH_GLOBAL(const Execution, execution);
        const Fields fast = started(source, execution, size);
        const Fields slow = started(source, {Backend::Reference}, size);
        fast->advance(steps);
        slow->advance(steps);
        QVERIFY2(fast->checksum() == slow->checksum(), source.text().c_str());
        QVERIFY2(fast->values() == slow->values(), source.text().c_str());
    }

private slots:
    void initTestCase_data() { addFastExecutions(); }
    void init() { TESSERA_SKIP_MISSING_EXECUTION(); }

    void randomModels_data() {
        QTest::addColumn<int>("first");
        for (int first = 0; first < (gpu().available() ? 30 : 6); first += 3) {
            QTest::addRow("%d", first) << first;
        }
    }
    void randomModels() {
        QFETCH(const int, first);
        for (int seed = first; seed < first + 3; ++seed) {
            compare({"random", RandomModel(seed).text()}, 3);
        }
    }

    void aNarrowGridIsHeldTransposed_data() {
        QTest::addColumn<QString>("size");
        for (const char* size : {"3, 150, 2", "1, 5, 131"}) {
            QTest::newRow(size) << size;
        }
    }
    void aNarrowGridIsHeldTransposed() {
        QFETCH_GLOBAL(const Execution, execution);
        QFETCH(const QString, size);
        const auto model = modelOf({"narrow", "grid " + size.toStdString() + R"(
            edges noflux, torus, plane  param p = 0.5
            field k: f32 along x = x + 1  field e: f64 staggered y = y + z / 7
            field u: f32 = random()  field n: u8 = u < p
            step red { u = p * u[1, 0, 0] + 0.2 * u[0, -2, 0] + (u * k)[0, 0, 1] / 9 + f32(e) / 999 }
            step { n = mod(n + sum(mod(i + 2 * j, 3) * n[i, j, 0] for i in -8 .. 8 for j in -7 .. 9), 2) }
            report moment = sum(u * x + n * y - z))"})
                               ->withParameters({{"p", 0.25}});
        const auto slow = model->instantiate({Backend::Reference});
        const auto fast = model->instantiate(execution);
        for (Simulation* simulation : {slow.get(), fast.get()}) {
            simulation->restart();
            simulation->advance(3);
            simulation->expect<FieldSimulation>().write({3, {{0, 1, 1}, {1, 2, 1}}}, "\x07\x09");
            simulation->advance(2);
        }
        QCOMPARE(fast->checksum(), slow->checksum());
        QVERIFY(fast->values() == slow->values());
        const FieldPiece all = wholeLayer(slow->expect<FieldSimulation>(), 2);
        QCOMPARE(fast->expect<FieldSimulation>().read(all),
                 slow->expect<FieldSimulation>().read(all));
    }

    void longRowsAreSharedOut() {
        compare({"rows", "grid 9001, 9 field u: f32 = random() step { u = u + 0.2 * laplacian(u) } "
                         "report s = sum(u)"},
                3);
    }

    /// Processors differ on whether a result is denormal before it is rounded, or after.
    void resultsAtTheEdgeOfTheDenormals() {
        compare({"tiny", R"(grid 64, 64
            field a: f32 = 2.0^-126 * (1 + x * 2.0^-23)  field b: f32 = 1 - y * 2.0^-24  field c: f32 = 1 + y * 2.0^-23
            field d: f64 = 2.0^-1022 * (1 + x * 2.0^-52)  field e: f64 = 1 - y * 2.0^-53
            field f: f64 = 2.0^-126 * (1 - x * 2.0^-28)
            step { b = a * b  c = a / c  e = d * e  d = d / (1 + y * 2.0^-52)  a = f32(f) })"},
                1);
    }

    void theStateMovesBetweenBackends() {
        const SourceText source = shippedText("lattice-boltzmann");
        const Fields slow = started(source, {Backend::Reference}, {37, 21});
        slow->advance(5);
        const Fields fast = started(source, execution(), {37, 21});
        fast->advance(1);
        copyState(*slow, *fast);
        slow->advance(5);
        fast->advance(5);
        QCOMPARE(fast->checksum(), slow->checksum());
    }

    void aRunThatBlowsUpNamesTheFieldAndTheStep() {
        const SourceText source("a",
                                "grid 128, 128 field a: f32 field b(i in 1 .. 2): f32 = 1 step { "
                                "a = a + 1 b(2) = b(2) * (if x == 69 then 1e10 else 1) }");
        for (const Execution& each : {execution(), Execution{Backend::Reference}}) {
            QCOMPARE(errorOf<Error>([&] { started(source, each)->advance(50); }),
                     "b(2) turned to NaN or infinity in step 4");
        }
    }

    void aGridThatCannotFitIsRefused() {
        TESSERA_CONTAINS(errorOf([] { started(shippedText("wave"), execution(), {9'999'999}); }),
                         "a 9999999x9999999 grid needs");
    }

private:
    static Execution execution() {
        QFETCH_GLOBAL(Execution, execution);
        return execution;
    }
};

TESSERA_SUITE(AgreementTest)

} // namespace tessera::test

#include "agreement_test.moc"
