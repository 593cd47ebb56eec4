#include "stencil_models.h"

#include <fmt/format.h>

#include <numbers>

namespace tessera::test {

/// Equations against their known solutions.
class EquationsTest : public QObject {
    Q_OBJECT

    using Numbers = std::vector<double>;

    static Fields after(Index steps, const std::string& text, const Settings& settings = {}) {
        Fields fields = started({"a.stencil", text}, {Backend::Reference}, {}, settings);
        fields->advance(steps);
        return fields;
    }

    static Numbers viewOf(const Fields& fields, const std::string& name) {
        fields->refresh(fields->schema().layersNamed(name).front());
        return cellsOf(fields, name);
    }

private slots:
    void halvingTheStep_data() {
        QTest::addColumn<double>("gain");
        QTest::newRow("euler") << 2.0;
        QTest::newRow("midpoint") << 4.0;
        QTest::newRow("rk4") << 16.0;
    }
    /// A lone cell with a boundary b has the rate 2 (b - u). Here that makes u = sin(time).
    void halvingTheStep() {
        QFETCH(const double, gain);
        const std::string text = fmt::format(
            "grid 1 edges noflux param dt = 1 field u: f64 "
            "boundary u left = sin(time) + cos(time) / 2 "
            "evolve by dt with {} {{ u' = laplacian(u) }} report error = max(abs(u - sin(time)))",
            QTest::currentDataTag());
        const auto errorAfter = [&](Index steps) {
            return reportOf(after(steps, text, {{"dt", shareOf(1, steps)}}), "error");
        };
        TESSERA_NEAR(errorAfter(100) / errorAfter(200), gain, gain / 30);
    }

    void halvingTheSpacing_data() {
        QTest::addColumn<QString>("sides");
        QTest::newRow("values") << "left = exact(0) boundary u right = exact(1)";
        QTest::newRow("slopes")
            << "left slope exact(pi / 2) boundary u right slope exact(1 + pi / 2)";
    }
    void halvingTheSpacing() {
        QFETCH(const QString, sides);
        const auto errorWith = [&](int cells) {
            return reportOf(
                after(400, fmt::format("grid {} edges plane spacing 1 / width "
                                       "function exact(p) = exp(-time) * sin(p + 0.3) "
                                       "field u: f64 = exact(position(x)) boundary u {} "
                                       "evolve by 0.001 with rk4 {{ u' = laplacian(u) }} "
                                       "report error = max(abs(u - exact(position(x))))",
                                       cells, sides.toStdString())),
                "error");
        };
        TESSERA_NEAR(errorWith(10) / errorWith(20), 4, 0.2);
    }

    void eachSideHasItsGhostCells() {
        const Fields fields = after(0, R"(grid 2, 2, 2 edges noflux spacing 1, 2, 4
            field u: f64 = 1 + x + 2 * y + 4 * z
            boundary u left = 10  boundary u right slope 3  boundary u top slope 3
            boundary u bottom = position(x)  boundary u back slope -1
            step { u = u }
            report a = u[-1, 0, 0] at 0, 0, 0  report b = u[1, 0, 0] at 1, 0, 0
            report c = u[0, -1, 0] at 0, 0, 0  report d = u[0, 1, 0] at 1, 1, 0
            report e = u[0, 0, -1] at 0, 0, 0  report f = u[0, 0, 1] at 0, 0, 1
            report g = u[-2, 0, 0] at 0, 0, 0  report h = ddy(u) at 0, 0, 0)");
        Numbers found;
        for (const char* name : {"a", "b", "c", "d", "e", "f", "g", "h"}) {
            found.push_back(reportOf(fields, name));
        }
        QCOMPARE(found, (Numbers{19, 5, -5, -1, 1, 1, 18, 2}));
    }

    void theAdaptivePairKeepsItsTolerance() {
        const std::string text =
            "grid 1 param tolerance = 1 field u: f64 = 0.01 "
            "evolve by 10 with adaptive within tolerance { u' = u * (1 - u) } "
            "report error = max(abs(u - 1 / (1 + 99 * exp(-time)))) stop when time > 6";
        const Fields loose = after(10'000, text, {{"tolerance", 1e-5}});
        const Fields tight = after(10'000, text, {{"tolerance", 1e-8}});
        QVERIFY(reportOf(loose, "error") < 1e-3 && reportOf(tight, "error") < 1e-6);
        // The step goes as the cube root of the tolerance.
        TESSERA_NEAR(shareOf(tight->clock(), loose->clock()), 10, 2);
    }

    void theAdaptivePairFindsAStableStep() {
        const Fields fields = after(300, "grid 16 spacing 0.1 field u: f64 = random() "
                                         "evolve by 1 with adaptive { u' = laplacian(u) } "
                                         "report spread = max(u) - min(u)");
        QVERIFY(reportOf(fields, "spread") < 1e-3);
        TESSERA_NEAR(fields->time().value() / 300, 2.51 / 400, 0.001);
    }

    void noiseHasItsVariance_data() {
        QTest::addColumn<QString>("scheme");
        QTest::newRow("euler") << "euler";
        QTest::newRow("rk4") << "rk4";
    }
    void noiseHasItsVariance() {
        QFETCH(const QString, scheme);
        const Fields fields = started(
            {"a", "grid 256, 256 field u: f32 evolve by 0.01 with " + scheme.toStdString() +
                      " { u' = -u + sqrt(2) * noise() } report variance = mean((u - mean(u))^2)"},
            {});
        fields->advance(500);
        TESSERA_NEAR(reportOf(fields, "variance"), 1, 0.03);
    }

    void normalHasItsMoments() {
        const Fields fields = after(0, "grid 200, 200 field u: f64 = normal() step { u = u } "
                                       "report first = mean(u) report second = mean(u^2) "
                                       "report within = mean(abs(u) < 1)");
        TESSERA_NEAR(reportOf(fields, "first"), 0, 0.02);
        TESSERA_NEAR(reportOf(fields, "second"), 1, 0.03);
        TESSERA_NEAR(reportOf(fields, "within"), std::erf(1 / std::numbers::sqrt2), 0.01);
    }

    void aReductionServesCells() {
        const Fields fields = after(1, R"(grid 4 field u: f64 = x + 1 field n: i32 = max(x)
            report first = u at 0
            step { u = u / sum(u) } step { u = u - first  n = n + sum(n) })");
        QCOMPARE(cellsOf(fields, "u"), (Numbers{0, 0.2 - 0.1, 0.3 - 0.1, 0.4 - 0.1}));
        QCOMPARE(cellsOf(fields, "n"), (Numbers{15, 15, 15, 15}));
    }

    void aSumIsExactWhileItsTermsChangeSize() {
        const Fields fields =
            started({"a", "grid 40, 9 param by = 1 field u: f32 = x - 20 step { u = u * by } "
                          "report total = sum(u) report least = min(u)"},
                    {});
        double size = 1;
        for (const double factor : {0x1p100, 1.0, 0x1p-110, 0x1p-90, 2.0, 0.0}) {
            fields->configure({{factor}});
            fields->advance(1);
            size *= factor;
            QVERIFY(reportOf(fields, "total") == -180 * size &&
                    reportOf(fields, "least") == -20 * size);
        }
    }

    void aReductionInARateSeesEachStage() {
        const Fields fields =
            after(100, "grid 2 field u: f64 = 1 evolve by 0.01 with rk4 { u' = mean(u) }");
        TESSERA_NEAR(cellsOf(fields, "u").front(), std::numbers::e, 1e-9);
    }

    void theStepMayChange() {
        const Fields limited =
            after(2, "grid 1 field u: f64 = 1 evolve by 1 / max(u) with euler { u' = 1 }");
        QCOMPARE(limited->time(), 1.5);
        const Fields fields = after(4, "grid 1 param dt = 0.25 field u: f64 field seen: f64 "
                                       "step { seen = time } evolve by dt with euler { u' = 1 }");
        fields->configure({{2}});
        fields->advance(2);
        QCOMPARE(fields->time(), 5.0);
        QCOMPARE(cellsOf(fields, "u"), Numbers{5});
        QCOMPARE(cellsOf(fields, "seen"), Numbers{3});
    }

    void aViewFollowsItsFieldsAndIsNoPartOfTheState() {
        const std::string model = "grid 3 field u: f32 = x step { u = u + 1 }";
        const Fields fields = after(1, model + " view inverse = 1 / (u - 1) view big = u > 1");
        QCOMPARE(viewOf(fields, "inverse"), (Numbers{HUGE_VAL, 1, 0.5}));
        QCOMPARE(viewOf(fields, "big"), (Numbers{0, 1, 1}));
        QCOMPARE(fields->checksum(), after(1, model)->checksum());
        QCOMPARE(fields->stateBytes(), 12.0);
    }

    void functionsHaveTheirValues_data() {
        QTest::addColumn<Numbers>("expected");
        QTest::newRow("sign(u)") << Numbers{-1, -1, 0, 1, 1};
        QTest::newRow("round(u / 2)") << Numbers{-2, -1, 0, 1, 2};
        QTest::newRow("ceil(u / 2)") << Numbers{-1, 0, 0, 1, 2};
        QTest::newRow("w(x)") << Numbers{7, 1.5, 8, 2, 9};
        QTest::newRow("f(mod(x, 2))") << Numbers{10, 11, 10, 11, 10};
        QTest::newRow("bit_xor(bit_and(x, 6), bit_or(x, 1))") << Numbers{1, 1, 1, 1, 1};
        QTest::newRow("bit_not(shift_left(1, x))") << Numbers{-2, -3, -5, -9, -17};
        QTest::newRow("shift_right(int(u), 1)") << Numbers{-2, -1, 0, 0, 1};
        QTest::newRow("mean(i * x for i in 1 .. 3)") << Numbers{0, 2, 4, 6, 8};
    }
    void functionsHaveTheirValues() {
        QFETCH(const Numbers, expected);
        const std::string text =
            "grid 5 const w = [7, 1.5, 8, 2, 9] const s = [-3, -1.5, 0, 1.5, 3] "
            "field f(i in 0 .. 1): f32 = 10 + i field u: f64 = s(x) "
            "field v: f64 step { v = " +
            std::string(QTest::currentDataTag()) + " }";
        QCOMPARE(cellsOf(after(1, text), "v"), expected);
    }

    void theNewWordsMayStillBeNames() {
        const Fields fields = after(1, R"(grid 1 param time = 2 const view = 3 const at = 1
            function normal(a) = 2 * a  field mean: f32 = 1  field evolve: f32
            step { evolve = normal(time) + view + mean + at }  report spacing = sum(evolve))");
        QCOMPARE(reportOf(fields, "spacing"), 9.0);
    }

    void failuresSayWhatToDo() {
        const auto failureOf = [](const std::string& rest) {
            return errorOf<BlowUpError>(
                [&] { after(5000, "grid 8 field u: f32 = 1 + random() " + rest); });
        };
        TESSERA_CONTAINS(failureOf("evolve by 1 with rk4 { u' = laplacian(u) }"),
                         "try a smaller step than 1");
        TESSERA_CONTAINS(failureOf("evolve by 1 - time with euler { u' = 1 }"),
                         "the step is 0 in step 2");
        TESSERA_CONTAINS(failureOf("const w = [1, 2] step { u = w(x) }"),
                         "past the end of its table");
    }

    void badInput_data() {
        QTest::addColumn<QString>("text");
        const auto row = [](const char* message, const QString& text) {
            QTest::newRow(message) << "grid 4, 4 edges noflux param h = 1\nfield u: f32\n" + text;
        };
        const QString evolve = " evolve by 1 with euler { u' = 1 }";
        row("3:26: there is no field \"uu\": did you mean u?",
            "evolve by 1 with euler { uu' = 1 }");
        row("3:32: u has a condition on its left side already: keep one",
            "boundary u left = 0 boundary u left slope 1" + evolve);
        row("3:9: the spacing is 0: make it a finite number above zero", "spacing 0" + evolve);
        row("the spacing is -1", "spacing 1, -h" + evolve);
        row("3:11: the step is 0", "evolve by 0 with rk4 { u' = 1 }");
        row("only on parameters", "spacing u" + evolve);
        row("did you mean left?", "boundary u lef = 0" + evolve);
        row("no side front", "boundary u front = 0" + evolve);
        row("unknown scheme", "evolve by 1 with rk5 { u' = 1 }");
        row("write u' =", "evolve by 1 with euler { u = 1 }");
        row("belongs in an evolve block", "step { u' = 1 }");
        row("noise() belongs in a rate", "step { u = noise() }");
        row("needs a fixed step", "evolve by 1 with adaptive { u' = noise() }");
        row("has no rate", "field n: i32 evolve by 1 with euler { n' = 1 }");
        row("only one evolve", evolve + evolve);
        row("is a view", "view w = u step { w = 1 }");
        row("move this up", "step { u = laplacian(u) } boundary u top = 1");
        row("move it up", "view w = ddx(u) spacing 2" + evolve);
        row("from 0 to 3, not 4", "report p = u at 4, 0" + evolve);
        row("only whole numbers have bits", "step { u = bit_and(u, 1) }");
        QTest::newRow("a torus has no sides") << "grid 4 field u: f32 boundary u left = 0" + evolve;
    }
    void badInput() {
        QFETCH(const QString, text);
        TESSERA_CONTAINS(errorOf([&] {
                             modelOf({"a.stencil", text.toStdString()});
                         }),
                         QTest::currentDataTag());
    }
};

TESSERA_SUITE(EquationsTest)

} // namespace tessera::test

#include "equations_test.moc"
