#include "distribute/teams/leader.h"
#include "kinds/stencils/blocks/partitioned_fields.h"
#include "model/kind.h"
#include "stencil_models.h"
#include "study/benchmark.h"

#include <fmt/format.h>

namespace tessera::test {

/// Fourier operations against direct sums and known solutions.
class FourierTest : public QObject {
    Q_OBJECT

    static Fields after(Index steps, const std::string& text, const Settings& settings = {}) {
        QFETCH_GLOBAL(const Execution, execution);
        Fields fields = started({"a.stencil", text}, execution, {}, settings);
        fields->advance(steps);
        return fields;
    }

    static double errorAfter(Index steps, const std::string& text, const Settings& settings = {}) {
        return reportOf(after(steps, text, settings), "error");
    }

private slots:
    void initTestCase_data() {
        QTest::addColumn<Execution>("execution");
        QTest::addRow("reference") << Execution{.backend = Backend::Reference};
        QTest::addRow("openmp") << Execution{.backend = Backend::OpenMp, .threads = 3};
        QTest::addRow("cuda") << Execution{.backend = Backend::Cuda};
    }
    void init() { TESSERA_SKIP_MISSING_EXECUTION(); }

    void aConvolutionIsItsSum_data() {
        QTest::addColumn<QString>("type");
        QTest::newRow("1") << "f64";
        QTest::newRow("2, 37") << "f64";
        QTest::newRow("35, 4") << "f32";
        QTest::newRow("6, 5, 7") << "f64";
    }
    void aConvolutionIsItsSum() {
        QFETCH(const QString, type);
        const Fields fields =
            after(1, fmt::format("grid {0} field k: {1} = random() field u: {1} = random() field "
                                 "v: {1} step {{ v = convolve(k, u) }}",
                                 QTest::currentDataTag(), type.toStdString()));
        const Triple size = fields->schema().grid.size;
        const std::vector<double> kernel = cellsOf(fields, "k");
        const std::vector<double> cells = cellsOf(fields, "u");
        std::vector<double> sums(cells.size());
        for (Index offset = 0; offset < std::ssize(cells); ++offset) {
            for (Index from = 0; from < std::ssize(cells); ++from) {
                Index to = 0;
                for (Index axis = 0, stride = 1; axis < kAxes; stride *= size.at(axis++)) {
                    to += (from / stride + offset / stride) % size.at(axis) * stride;
                }
                sums[to] += kernel[offset] * cells[from];
            }
        }
        TESSERA_NEAR(largestDifference(cellsOf(fields, "v"), sums), 0,
                     type == "f32" ? 1e-4 : 1e-12);
    }

    void derivativesAreExact() {
        const Fields fields = after(0, R"(grid 12, 9, 8 spacing pi / 6, pi / 9, pi / 2
            function phase() = 2 * position(x) + 4 * position(y) + position(z) / 2
            field u: f64 = 3 + sin(phase())  step { u = u }
            report first = max(abs(spectral(u, i * ky) - 4 * cos(phase())))
            report third = max(abs(spectral(u, (i * kx)^3) + 8 * cos(phase())))
            report integral = max(abs(spectral(u, if kz == 0 then 0 else 1 / (i * kz)) + 2 * cos(phase())))
            report moved = max(abs(spectral(u, exp(-i * kx * pi / 6)) - u[-1, 0, 0]))
            report solved = max(abs(inverse_laplacian(u)[1, 0, 0] + (u[1, 0, 0] - 3) / 20.25))
            report nested = max(abs(spectral(inverse_laplacian(u), -kx^2 - ky^2 - kz^2) - u + 3))
            report odd = max(abs(spectral(u, kx + i)))
            report probe = spectral(u, 2) - 2 * u at 3, 4, 5)");
        for (const auto& [name, value] : fields->values()) {
            QVERIFY2(std::abs(numberIn(value).value()) < 1e-12, name.c_str());
        }
    }

    void aKernelFollowsWhatItIsMadeOf() {
        const Fields fields = after(1, R"(grid 4 param gain = 1
            field k: f64 = x == 1  field growing: f64  field u: u8 = x
            field a: f64  field b: f64  field c: f64  field d: f64
            step { growing = growing + 1
                   a = convolve(gain * k, u)  b = convolve(sum(k), u)  c = convolve(growing, u)  d = convolve(step, u) })");
        const auto firstCells = [&] {
            std::vector<double> firsts;
            for (const char* name : {"a", "b", "c", "d"}) {
                firsts.push_back(std::round(cellsOf(fields, name).front()));
            }
            return firsts;
        };
        QCOMPARE(firstCells(), (std::vector<double>{3, 6, 0, 6}));
        const double painted = 5;
        fields->writeArray(0, {2, 0, 0}, CellArray::packed(&painted, Storage::F64, {1, 1, 1}));
        fields->advance(1);
        QCOMPARE(firstCells(), (std::vector<double>{13, 36, 6, 12}));
        fields->configure({{2}});
        fields->advance(1);
        QCOMPARE(firstCells(), (std::vector<double>{26, 36, 12, 18}));
    }

    void aViewFollowsStepsThatHaveNoTransform() {
        const Fields fields =
            after(0, "grid 4 field u: f32 = x view w = spectral(u, 2) step { u = u + 1 }");
        for (const double expected : {0, 6, 12}) {
            TESSERA_NEAR(fields->valueAt(1, {}), expected, 1e-5);
            fields->advance(3);
        }
    }

    void eachStageOfASchemeHasItsOwnTransform_data() {
        QTest::addColumn<double>("tolerance");
        QTest::newRow("rk4") << 1e-9;
        QTest::newRow("adaptive") << 1e-6;
    }
    void eachStageOfASchemeHasItsOwnTransform() {
        QFETCH(const double, tolerance);
        TESSERA_NEAR(
            errorAfter(100, fmt::format(R"(grid 8 spacing pi / 4 field u: f64 = sin(position(x))
            evolve by 0.01 with {} {{ u' = spectral(u, i * kx) + mean(spectral(u^2 + time, 1)) - mean(u^2) }}
            report error = max(abs(u - sin(position(x) + time) - time^2 / 2)))",
                                        QTest::currentDataTag())),
            0, tolerance);
    }

    void kortewegAndDeVriesSolitonTravelsWithFourthOrder() {
        const std::string text = R"(grid 256 spacing 50 / width param dt = 1
            function exact(t) = 0.5 / cosh((position(x) - 24 - t) / 2)^2
            field u: f64 = exact(0)
            linear u = i * kx^3
            evolve by dt with etd { u' = spectral(u^2, -3 * i * kx) }
            report error = max(abs(u - exact(time))))";
        const double coarse = errorAfter(25, text, {{"dt", 0.04}});
        TESSERA_NEAR(coarse, 0, 1e-5);
        TESSERA_NEAR(coarse / errorAfter(50, text, {{"dt", 0.02}}), 16, 4);
    }

    void etdTakesSeveralFieldsAndAStepThatChanges() {
        const Fields fields = after(20, R"(grid 8 spacing pi / 4 param dt = 0.01 param D = 1
            field u: f64 = sin(position(x))  field v: f64  field w: f32 = 1
            linear u = -D * kx^2  linear w = -1
            evolve by dt with etd { v' = u + time }
            report error = max(abs(u - exp(0.2 - 2 * time) * sin(position(x))) + abs(w - exp(-time)))
            report gathered = mean(v))");
        fields->configure({{0.04, 2}});
        fields->advance(20);
        TESSERA_NEAR(reportOf(fields, "error"), 0, 1e-5);
        TESSERA_NEAR(reportOf(fields, "gathered"), 0.5, 1e-12);
    }

    void theTaylorGreenVortexDecays() {
        QString text = shippedText("turbulence").text().c_str();
        text.replace("grid 256, 256", "grid 16, 16")
            .replace("field w: f32 = ",
                     "field w: f32 = 2 * sin(position(x)) * sin(position(y)) # ");
        const Fields fields = after(25, text.toStdString(), {{"viscosity", 0.05}});
        TESSERA_NEAR(reportOf(fields, "energy"), std::exp(-4 * 0.05 * fields->time().value()) / 4,
                     1e-5);
    }

    void turbulenceWithoutViscosityKeepsItsEnergy() {
        QFETCH_GLOBAL(const Execution, execution);
        const Fields fields =
            started(shippedText("turbulence"), execution, {36}, {{"viscosity", 0}});
        const double energy = reportOf(fields, "energy");
        const std::vector<double> before = cellsOf(fields, "w");
        fields->advance(10);
        QVERIFY(largestDifference(before, cellsOf(fields, "w")) > 1);
        TESSERA_NEAR(reportOf(fields, "energy") / energy, 1, 1e-3);
    }

    /// A small wave grows at the rate k² - k⁴, and the mean never changes.
    void aFlameFrontHasItsGrowthRate() {
        QString text = shippedText("kuramoto-sivashinsky").text().c_str();
        text.replace("grid 512", "grid 32")
            .replace("field u: f64 = ", "field u: f64 = 1e-6 * sin(position(x) / 2) # ");
        const Fields fields = after(40, text.toStdString());
        TESSERA_NEAR(std::log(reportOf(fields, "energy") / 0.5e-12), 2 * 10 * (0.25 - 0.0625),
                     1e-6);
        TESSERA_NEAR(reportOf(fields, "momentum"), 0, 1e-18);
    }

    void aMixtureKeepsItsMassAndLosesEnergy() {
        QFETCH_GLOBAL(const Execution, execution);
        const Fields fields =
            started(shippedText("cahn-hilliard-3d"), execution, {12}, {{"mixture", 0.1}});
        const double mass = reportOf(fields, "mass");
        for (int round = 0; round < 6; ++round) {
            const double energy = reportOf(fields, "energy");
            fields->advance(5);
            QVERIFY(reportOf(fields, "energy") < energy);
        }
        TESSERA_NEAR(reportOf(fields, "mass"), mass, 1e-5);
        QVERIFY(reportOf(fields, "energy") < 0.22);
    }

    void wideLeniaIsTheLeniaOfDirectSums() {
        QFETCH_GLOBAL(const Execution, execution);
        const Fields direct = started(shippedText("lenia"), {}, {60});
        const Fields wide = started(shippedText("lenia-wide"), execution, {60}, {{"radius", 13}});
        wide->write(wholeLayer(*wide, 0), direct->read(wholeLayer(*direct, 0)));
        direct->advance(5);
        wide->advance(5);
        TESSERA_NEAR(largestDifference(cellsOf(wide, "a"), cellsOf(direct, "a")), 0, 1e-4);
    }

    void leniasChannelsFeedAndCrowdEachOther() {
        QFETCH_GLOBAL(const Execution, execution);
        const Fields fields = started(shippedText("lenia-channels"), execution, {40});
        for (const auto& [layer, filling] : {std::pair{0, 0.15}, {1, 0.1}, {2, 0.5}}) {
            const std::vector<double> even(40 * 40UL, filling);
            fields->writeArray(layer, {},
                               CellArray::packed(even.data(), Storage::F64, {40, 40, 1}));
        }
        fields->advance(1);
        TESSERA_NEAR(fields->valueAt(0, {}), 0.15 + 0.1 * (1 + 0.3 * 0.5 - 4 * 0.1), 1e-5);
        TESSERA_NEAR(fields->valueAt(2, {}), 0.5 + 0.1 * (-1 + 0.3 * 0.1 - 4 * 0.15), 1e-5);
    }

    /// Discs and rings of even filling, which the rule's own numbers judge.
    void smoothLifeHasItsBirthsAndDeaths() {
        QFETCH_GLOBAL(const Execution, execution);
        const Fields fields = started(shippedText("smoothlife"), execution, {48});
        for (const auto& [filling, next] : {std::pair{0.1, 0.0}, {0.32, 1.0}, {0.6, 0.0}}) {
            const std::vector<double> even(48 * 48UL, filling);
            fields->writeArray(0, {}, CellArray::packed(even.data(), Storage::F64, {48, 48, 1}));
            fields->advance(1);
            TESSERA_NEAR(reportOf(fields, "cover"), next, 0.01);
        }
    }

    void threadsAndBlocksChangeNoBits_data() {
        QTest::addColumn<Cutting>("cutting");
        QTest::addColumn<int>("ranks");
        QTest::newRow("150, 140") << Cutting{{2, 2, 1}} << 4;
        QTest::newRow("700, 601") << Cutting{} << 3;
        QTest::newRow("1, 200") << Cutting{} << 2;
        QTest::newRow("201") << Cutting{} << 5;
        QTest::newRow("9, 3, 80") << Cutting{} << 5;
        QTest::newRow("40, 33, 30") << Cutting{{1, 2, 1}} << 2;
        QTest::newRow("21, 10, 90") << Cutting{.shares = {0.7, 0, 0.3}} << 3;
        QTest::newRow("21, 30") << Cutting{.shares = {0, 1}} << 2;
    }
    void threadsAndBlocksChangeNoBits() {
        QFETCH(const Cutting, cutting);
        QFETCH(const int, ranks);
        QFETCH_GLOBAL(const Execution, execution);
        if (execution.backend == Backend::Reference) {
            QSKIP("its transform rounds in its own way");
        }
        const SourceText source(
            "a", fmt::format(R"(grid {} field u: f32 = random() field v: f16 = random()
            view psi = inverse_laplacian(u)  linear u = -kx^2 + i * kx
            evolve by 0.1 with etd {{ u' = ddx(psi) * v  v' = laplacian(convolve(u / sum(u), v)) }}
            report most = max(ddx(psi)))",
                             QTest::currentDataTag()));
        const auto model = modelOf(source);
        PartitionedFields parts({startThreadTeam(std::vector(ranks, Backend::Serial), nullptr),
                                 std::vector(ranks, Execution{}), cutting},
                                *model, {Backend::Hybrid});
        parts.start({});
        parts.advance(2);
        parts.recut({});
        parts.advance(1);
        const Fields whole = after(3, source.text());
        QCOMPARE(parts.checksum(), whole->checksum());
        QVERIFY(parts.values() == whole->values());
    }

    void aNarrowGridIsTransformedAlongItsOwnAxes() {
        QFETCH_GLOBAL(const Execution, execution);
        const auto narrow = modelOf({"a", "grid 2, 600 field u: f64 = y + 1000 * x step { u = "
                                          "spectral(u, exp(i * ky))[1, 0] }"})
                                ->program();
        const Fields fields = stencil::makeWholeSimulation(narrow, execution);
        fields->start({});
        fields->advance(3);
        TESSERA_NEAR(fields->valueAt(0, {0, 598, 0}), 1001, 1e-8);
    }

    void backendsAreComparedByTheirFirstStep() {
        QFETCH_GLOBAL(const Execution, execution);
        const std::vector<Trial> trials =
            compareBackends(loadScenario({.source = "kuramoto-sivashinsky", .size = "64"}),
                            {.executions = {{}, execution}, .steps = 2000, .repeats = 1});
        const bool isPlain = execution.backend == Backend::Reference;
        QCOMPARE(trials.back().check, isPlain ? Check::Tolerance : Check::Checksum);
        QVERIFY(!isPlain || trials.back().difference.value() < 1e-12);
    }

    void aFactorThatIsNotFiniteIsPointedAt() {
        TESSERA_CONTAINS(errorOf<BlowUpError>([] {
                             after(1, "grid 4 field u: f32 step { u = spectral(u, 1 / kx^2) }");
                         }),
                         "1:46: this is NaN or infinite for some wave number");
    }

    void badInput_data() {
        QTest::addColumn<QString>("text");
        const auto row = [](const char* message, const QString& text) {
            QTest::newRow(message) << "grid 4, 4 field u: f32\n" + text;
        };
        row("2:25: convolve needs a torus, and the edges are noflux",
            "edges noflux step { u = convolve(u, u) }");
        row("2:42: this has another shape than the grid",
            "field k: f32 along x step { u = convolve(k, u) }");
        row("another shape", "field k: f32 staggered x step { u = inverse_laplacian(k) }");
        row("spectral takes a field and a factor", "step { u = spectral(u) }");
        row("may depend only on wave numbers", "step { u = spectral(u, u * kx) }");
        row("an imaginary value takes only", "step { u = spectral(u, sqrt(i)) }");
        row("unknown name kz", "step { u = spectral(u, kz) }");
        row("unknown name kx", "step { u = kx }");
        row("wave numbers belong in", "step { u = spectral(u, spectral(kx, 1)) }");
        row("this may depend only", "step { u = spectral(u, sum(kx)) }");
        row("did you mean convolve?", "step { u = convolv(u, u) }");
        row("etd needs a linear part", "evolve by 1 with etd { u' = 1 }");
        row("etd needs a torus", "edges plane linear u = 1 evolve by 1 with etd { u' = 1 }");
        row("belongs to an evolve with etd", "linear u = 1 evolve by 1 with rk4 { u' = 1 }");
        row("has a linear part already",
            "linear u = 1 linear u = 2 evolve by 1 with etd { u' = 1 }");
        row("only under euler", "evolve by 1 with rk4 { u' = spectral(u, 1) + noise() }");
        row("passes the limit of 64 fields", "step { u = sum(spectral(u, n) for n in 1 .. 64) }");
        row("at most 64 fields and Fourier", "step { u = sum(spectral(u, n) for n in 1 .. 9999) }");
    }
    void badInput() {
        QFETCH(const QString, text);
        TESSERA_CONTAINS(errorOf([&] {
                             modelOf({"a.stencil", text.toStdString()});
                         }),
                         QTest::currentDataTag());
    }

    void itsWordsMayStillBeNames() {
        const Fields fields =
            after(1, "grid 1 param linear = 2 const i = 3 function convolve(a) = a * i field "
                     "spectral: f32 step { spectral = convolve(linear) }");
        QCOMPARE(cellsOf(fields, "spectral").front(), 6.0);
    }
};

TESSERA_SUITE(FourierTest)

} // namespace tessera::test

#include "fourier_test.moc"
