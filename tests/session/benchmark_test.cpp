#include "session/faulty_model.h"
#include "study/benchmark_report.h"
#include "support/checks.h"

namespace tessera::test {

class BenchmarkTest : public QObject {
    Q_OBJECT

    static BenchmarkSettings settingsFor(const std::vector<Backend>& backends,
                                         double patience = 60) {
        return {.executions = executionsFor(backends, {}, {}),
                .steps = 20,
                .repeats = 2,
                .patience = patience};
    }

    static bool agreesOnLightCones(const Scenario& whole) {
        return whole.model->expect<Resizable>().agreesOnLightCones(whole, {}).value_or(false);
    }

private slots:
    void everyBackendReachesTheSameChecksum() {
        const Scenario soup = loadScenario({.size = "200x100"});
        const auto expected = soup.start({});
        expected->advance(20);
        const std::vector<Trial> trials = compareBackends(soup, settingsFor(availableBackends()));
        QCOMPARE(trials.size(), availableBackends().size());
        for (const Trial& trial : trials) {
            QCOMPARE(trial.checksum, expected->checksum());
            QCOMPARE(trial.check, Check::Checksum);
        }
    }

    void aSlowReferenceIsCheckedOnLightCones() {
        const auto trials = compareBackends(loadScenario({.size = "300x300"}),
                                            settingsFor({Backend::Reference, Backend::Serial}, 0));
        QCOMPARE(trials.at(0).steps, 1);
        QCOMPARE(trials.at(0).check, Check::LightCones);
        QVERIFY(agreesOnLightCones(loadScenario({.size = "3x400"})));
        QVERIFY(agreesOnLightCones(loadScenario({.size = "130x400", .edges = "plane"})));
    }

    void aWrongBackendIsCaughtEitherWay() {
        const auto faults = std::make_shared<FaultyModel::Faults>();
        const Scenario soup = faultySoup("100x100", faults);
        QVERIFY(!anyDisagree(compareBackends(soup, settingsFor({Backend::Serial, Backend::Cuda}))));
        faults->wrongAnswers = true;
        QVERIFY(anyDisagree(compareBackends(soup, settingsFor({Backend::Serial, Backend::Cuda}))));
        QVERIFY(anyDisagree(
            compareBackends(soup, settingsFor({Backend::Reference, Backend::Cuda}, 0))));
    }

    void aCancelledSweepKeepsTheFinishedSizes() {
        const auto trials =
            sweepSizes(ofAnySize({}), {{50, 50}, {60, 60}}, settingsFor({Backend::Serial}),
                       [](double share) { return share >= 0.5; });
        QCOMPARE(trials.size(), 1U);
        QCOMPARE(trials.at(0).size, (std::vector<Index>{50, 50}));
    }

    void fieldsAreCheckedOnAGridThatReferenceCanStep() {
        BenchmarkSettings settings =
            settingsFor({Backend::Reference, Backend::Serial, Backend::OpenMp});
        settings.steps = 2;
        const auto trials =
            sweepSizes(ofAnySize({.source = "diffusion-3d"}), {{80, 40, 160}}, settings);
        QCOMPARE(trials.at(0).timedSize, (std::vector<Index>{40, 20, 81}));
        QCOMPARE(trials.at(1).work.updates, 2.0 * 80 * 40 * 160);
        QCOMPARE(std::ranges::count(trials, Check::Checksum, &Trial::check), 3);
    }

    void aBriefComparisonMakesTheSameStepsOnEach() {
        const auto trials = compareBackends(
            loadScenario({.size = "300"}), {.executions = {{Backend::Reference}, {Backend::Serial}},
                                            .patience = 0.01,
                                            .brief = true});
        QVERIFY(trials.at(0).steps > 0);
        QCOMPARE(trials.at(1).steps, trials.at(0).steps);
        QCOMPARE(trials.at(1).check, Check::Checksum);
    }

    void reportsGiveSpeedUpsAndQuoteProblems() {
        const std::vector<Index> size{10, 10};
        const std::vector<Trial> trials{
            {.execution = {Backend::Reference},
             .size = size,
             .steps = 1,
             .timedSize = size,
             .work = {100},
             .seconds = 2},
            {.execution = {Backend::Serial},
             .size = size,
             .steps = 100,
             .timedSize = size,
             .work = {10000},
             .seconds = 1},
            {.execution = {Backend::OpenMp},
             .size = size,
             .steps = 100,
             .timedSize = size,
             .work = {10000, 9000},
             .seconds = 0.25,
             .spread = 0.5},
            {.execution = {Backend::Cuda}, .size = size, .problem = "no \"GPU\", sadly"}};
        QVERIFY2(!speedUp(trials[1], Backend::Reference, trials), "they made other steps");
        QCOMPARE(factorOf(speedUp(trials[1], Backend::OpenMp, trials)), 0.25);
        TESSERA_CONTAINS(QString(benchmarkTable(trials, Backend::Serial).c_str()).simplified(),
                         "4.00 k 40.0 k 4.0x ±25%");
        TESSERA_CONTAINS(benchmarkCsv(trials, Backend::Serial).c_str(), ",4000,serial,4,,\n");
        TESSERA_CONTAINS(benchmarkCsv(trials, Backend::Serial).c_str(),
                         ",\"no \"\"GPU\"\", sadly\",");
    }
};

TESSERA_SUITE(BenchmarkTest)

} // namespace tessera::test

#include "benchmark_test.moc"
