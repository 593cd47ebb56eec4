#include "base/files.h"
#include "base/text.h"
#include "plain_lenia.h"
#include "stencil_models.h"

#include <numbers>

namespace tessera::test {

/// Each against published values, or what its scheme must conserve.
class ShippedModelsTest : public QObject {
    Q_OBJECT

    static Fields run(const SourceText& source, const std::vector<Index>& size, Index steps,
                      const Settings& settings = {}) {
        QFETCH_GLOBAL(const Execution, execution);
        Fields simulation = started(source, execution, size, settings);
        simulation->advance(steps);
        return simulation;
    }
    static SourceText model(const std::string& name) { return shippedText(name); }
    /// With these texts replaced.
    static SourceText varied(const std::string& name,
                             const std::vector<std::pair<QString, QString>>& changes) {
        QString text = model(name).text().c_str();
        for (const auto& [from, to] : changes) {
            text.replace(from, to);
        }
        return {name, text.toStdString()};
    }

private slots:
    void initTestCase_data() { addCompiledExecutions(); }
    void init() { TESSERA_SKIP_MISSING_EXECUTION(); }

    void eachMatchesReference() {
        for (const EmbeddedFile& file : stencilsKind().shipped()) {
            const SourceText source(std::string(file.name), file.bytes);
            const std::vector<Index> size{stencil::lower(source).dimensions == 3 ? 16 : 32};
            const Fields slow = started(source, {Backend::Reference}, size);
            slow->advance(4);
            const Fields fast = run(source, size, 4);
            if (fast->program().factors.empty()) {
                QVERIFY2(fast->checksum() == slow->checksum() && fast->values() == slow->values(),
                         file.name.data());
            } else {
                const std::string first = fast->program().fields.front().name;
                TESSERA_NEAR(largestDifference(cellsOf(fast, first), cellsOf(slow, first)), 0,
                             1e-3);
            }
            QVERIFY(!fast->program().about.empty());
        }
    }

    /// The tip meanders a little, so a cell is excited at nearly even intervals.
    void barkleysSpiralKeepsTurning() {
        const Fields fields = run(model("barkley"), {160}, 3000);
        std::vector<double> arrivals;
        for (bool wasExcited = true; arrivals.size() < 4 && fields->clock() < 8000;
             fields->advance(2)) {
            const bool isExcited = fields->valueAt(0, {30, 30, 0}) > 0.5;
            arrivals.insert(arrivals.end(), isExcited && !wasExcited ? 1 : 0,
                            fields->time().value());
            wasExcited = isExcited;
        }
        QCOMPARE(arrivals.size(), 4U);

        TESSERA_NEAR(arrivals[3] - arrivals[2], arrivals[1] - arrivals[0], 0.3);
    }

    /// With v held at zero, a front moves at (1 - 2 b / a) / √(2 eps).
    void barkleysFrontHasNagumosSpeed() {
        const Fields fields = run(varied("barkley", {{"v' = u - v", "v' = 0"},
                                                     {"a / 2 else", "0 else"},
                                                     {"spacing 0.25", "spacing 0.05"},
                                                     {"by 0.01", "by 0.0005"}}),
                                  {4, 400}, 1000);
        const double before = reportOf(fields, "excited");
        fields->advance(2000);
        TESSERA_NEAR(20 * (reportOf(fields, "excited") - before),
                     (1 - 2 * 0.06 / 0.75) / std::sqrt(2 * 0.02), 0.02);
    }

    /// Bramson found that it lags by 3 / (2 t).
    void fishersFrontTendsToItsSpeed() {
        const Fields fields = run(
            varied("fisher", {{"dx = 0.25", "dx = 0.1"}, {"by 0.02", "by 0.005"}}), {2000}, 4000);
        const double early = reportOf(fields, "speed");
        fields->advance(12'000);
        QVERIFY(early < reportOf(fields, "speed") && reportOf(fields, "speed") < 2);
        TESSERA_NEAR(reportOf(fields, "speed"), 2 - 1.5 / 80, 0.005);
    }

    void theCavityHasGhiasStreamFunction() {
        TESSERA_NEAR(reportOf(run(model("cavity"), {96}, 14'000), "least_stream"), -0.1034, 0.0003);
    }

    /// Merian's formula: the longest wave sloshes to the other side in L / √(g h).
    void shallowWaterSloshesInTime() {
        const auto steps = std::llround(10 / std::sqrt(9.81) / (1.0 / 64));
        const Fields fields =
            run(varied("shallow-water",
                       {{"0.5 * exp(", "0.001 * cos(pi * position(x) / 10) + 0 * exp("}}),
                {64}, steps / 2);
        TESSERA_NEAR(fields->valueAt(0, {}), 1, 2e-5);
        fields->advance(steps / 2);
        TESSERA_NEAR(fields->valueAt(0, {}), 0.999, 2e-5);
        TESSERA_NEAR(reportOf(run(model("shallow-water"), {64}, 1000), "volume"),
                     100 + std::numbers::pi / 4, 1e-4);
    }

    /// The order of toppling makes no difference (Dhar, 1990).
    void theSandpileSettlesAsItDoesGrainByGrain() {
        constexpr Index kSide = 41;
        std::vector<double> grains(kSide * kSide);
        for (std::vector<Index> falling(2000, kSide * kSide / 2); !falling.empty();) {
            const Index cell = falling.back();
            falling.pop_back();
            if (++grains.at(cell) == 4) {
                grains[cell] = 0;
                falling.insert(falling.end(), {cell - 1, cell + 1, cell - kSide, cell + kSide});
            }
        }
        QCOMPARE(cellsOf(run(model("sandpile"), {kSide}, 1200, {{"pile", 2000}}), "grains"),
                 grains);
    }

    void diffusionHasItsKnownError() {
        const Fields fields = run(model("diffusion-3d"), {32}, 100);
        TESSERA_NEAR(reportOf(fields, "accuracy"), 7.083e-5, 5e-8);
        TESSERA_NEAR(reportOf(fields, "mean"), 0.125, 1e-6);
        TESSERA_NEAR(reportOf(run(varied("diffusion-3d", {{"f32", "f64"}}), {16}, 25), "accuracy"),
                     2.850652e-4, 1e-10);
    }

    void himenoGivesItsResidual() {
        TESSERA_NEAR(reportOf(run(model("himeno"), {64, 32, 32}, 3), "gosa"), 6.229796415e-03,
                     1e-11);
    }

    void heatSettlesToItsKnownValues() {
        std::vector<Index> sweeps;
        for (const char* name : {"heat", "heat-red-black"}) {
            const Fields fields = run(model(name), {17}, 99'999, {{"tolerance", 1e-11}});
            QVERIFY(fields->hasStopped());
            TESSERA_NEAR(reportOf(fields, "centre"), 25, 1e-8);
            TESSERA_NEAR(cellsOf(fields, "t")[4 * 17 + 8], 53.93252094, 1e-8);
            sweeps.push_back(fields->clock());
        }
        QVERIFY(sweeps[0] > 10 * sweeps[1]);
    }

    void grayScottMakesEachPattern() {
        const stencil::Program program = stencil::lower(model("gray-scott"));
        for (const auto& [preset, mean] :
             {std::pair("theta", 0.19), {"mitosis", 0.11}, {"holes", 0.20}, {"maze", 0.17}}) {
            const std::map<Index, double>& values = program.presetNamed(preset).values;
            const Fields fields = run(model("gray-scott"), {128}, 12'000,
                                      {{"feed", values.at(0)}, {"kill", values.at(1)}});
            TESSERA_NEAR(reportOf(fields, "mean_v"), mean, 0.015);
        }
    }

    void cahnHilliardKeepsItsMeanAndLosesEnergy() {
        const Fields fields = run(model("cahn-hilliard"), {32}, 0, {{"dt", 0.024}});
        const double mean = reportOf(fields, "mean");
        for (int round = 0; round < 20; ++round) {
            const double energy = reportOf(fields, "energy");
            fields->advance(500);
            QVERIFY(reportOf(fields, "energy") <= energy);
        }
        TESSERA_NEAR(reportOf(fields, "mean"), mean, 1e-15);
        TESSERA_NEAR(reportOf(fields, "peak"), 1, 0.05);
        TESSERA_CONTAINS(errorOf<Error>([] {
                             run(model("cahn-hilliard"), {32}, 20'000, {{"dt", 0.026}});
                         }),
                         "NaN");
    }

    void seismicWavesKeepTheirEnergyAndSpeed() {
        const Fields fields = run(model("seismic"), {16}, 0);
        const double energy = reportOf(fields, "energy");
        fields->advance(1000);
        TESSERA_NEAR(reportOf(fields, "energy") / energy, 1, 1e-4);

        const Fields shear =
            run(varied("seismic", {{"f32", "f64"},
                                   {"= pulse()", ""},
                                   {"vy: f64", "vy: f64 = cos(2 * pi * x / width)"}}),
                {16}, 1000);
        const double turn = 2 * std::asin(0.25 * std::sin(std::numbers::pi / 16));
        TESSERA_NEAR(cellsOf(shear, "vy")[0], std::cos(999.5 * turn) / std::cos(turn / 2), 1e-12);
    }

    void ripplesKeepTheirEnergy() {
        const Fields fields = run(model("wave"), {32}, 0);
        const double energy = reportOf(fields, "energy");
        fields->advance(500);
        TESSERA_NEAR(reportOf(fields, "energy") / energy, 1, 1e-4);
    }

    void aChannelHasPoiseuillesProfile() {
        constexpr int kRows = 16;
        const Fields fields = run(varied("lattice-boltzmann", {{"f32", "f64"}}), {2, kRows + 2},
                                  20'000, {{"tau", 0.8}, {"obstacle", 0}, {"flow", 0}});
        const std::vector<double> speeds = cellsOf(fields, "speed");
        double error = 0;
        double norm = 0;
        for (Index row = 0; row < kRows; ++row) {
            const double y = static_cast<double>(row) + 0.5;
            const double exact = 1e-6 * y * (kRows - y) / (2 * 0.1);
            error = std::hypot(error, speeds[2 * (row + 1)] - exact);
            norm = std::hypot(norm, exact);
        }
        TESSERA_NEAR(error / norm, 2.781e-3, 1e-6);
        TESSERA_NEAR(reportOf(fields, "mass"), 2 * kRows, 1e-9);
    }

    void orbiumGlides() {
        const std::optional<std::string> sample = readFile(TESSERA_SAMPLES "/orbium.txt");
        if (!sample) {
            QSKIP("orbium.txt is not in the folder that TESSERA_SAMPLES names");
        }
        const Fields fields = run(model("lenia"), {64}, 0);
        const std::vector<double> cells =
            leniaCells({64, 64, 1}, sample->substr(sample->find('\n')).c_str());
        fields->writeArray(0, {}, CellArray::packed(cells.data(), Storage::F64, {64, 64, 1}));
        TESSERA_NEAR(reportOf(fields, "mass"), 19'600.0 / 255, 1e-4);
        fields->advance(100);
        for (int round = 0; round < 10; ++round) {
            fields->advance(50);
            TESSERA_NEAR(reportOf(fields, "mass"), 73.6, 0.55);
        }
    }

    void aMagnetHasOnsagersMagnetisation() {
        const Fields fields = run(model("ising"), {256}, 200, {{"beta", 0.5}, {"up", 1}});
        double total = 0;
        for (int look = 0; look < 40; ++look) {
            fields->advance(10);
            total += reportOf(fields, "magnetisation");
        }
        TESSERA_NEAR(total / 40, std::pow(1 - std::pow(std::sinh(1.0), -4), 0.125), 2e-3);
    }

    /// Slow vortices decay as exp(-3 nu k^2 t), and their energy twice as fast.
    void vorticesDecayByTheirViscosity() {
        const Fields fields = run(model("vortex-3d"), {32}, 20, {{"tau", 0.8}, {"flow", 0.005}});
        const double before = reportOf(fields, "energy");
        fields->advance(100);
        TESSERA_NEAR(std::log(before / reportOf(fields, "energy")) /
                         (600 * std::pow(2 * std::numbers::pi / 32, 2)),
                     0.1, 1e-3);
        TESSERA_NEAR(reportOf(fields, "density"), 1, 1e-5);
    }

    /// Bays showed that two layers of Conway's glider fly under 5766.
    void aGliderFliesInSpace() {
        const auto gliderAt = [](int corner) {
            return varied("life-3d",
                          {{"random() < density",
                            QString("div(z, 2) == 2 and (y == %1 + 2 and x >= %1 and x <= %1 + 2 "
                                    "or y == %1 + 1 and x == %1 + 2 or y == %1 and x == %1 + 1)")
                                .arg(corner)}});
        };
        const Settings bays{{"lonely", 5}, {"crowded", 7}, {"fewest", 6}, {"most", 6}};
        const Fields flown = run(gliderAt(1), {16}, 24, bays);
        QCOMPARE(reportOf(flown, "population"), 10);
        QCOMPARE(cellsOf(flown, "alive"), cellsOf(run(gliderAt(7), {16}, 0), "alive"));
    }

    void aForestGrowsAndBurnsAsItsRatesSay() {
        const Fields growing = run(model("forest-fire"), {200}, 50, {{"lightning", 0}});
        TESSERA_NEAR(reportOf(growing, "trees") / 40'000, 1 - 0.6 * std::pow(0.99, 50), 0.01);
        const Fields burning = run(model("forest-fire"), {200}, 1, {{"lightning", 1}});
        TESSERA_NEAR(reportOf(burning, "fires") / 40'000, 0.4, 0.01);
    }
};

TESSERA_SUITE(ShippedModelsTest)

} // namespace tessera::test

#include "shipped_models_test.moc"
