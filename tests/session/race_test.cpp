#include "model/kind.h"
#include "session/race/race.h"
#include "support/backends.h"
#include "support/checks.h"
#include "support/registry.h"

namespace tessera::test {

class RaceTest : public QObject {
    Q_OBJECT

    static bool reaches(const Race& race, const std::function<bool(const Standings&)>& condition) {
        return QTest::qWaitFor([&] { return condition(race.standings()); }, 60'000);
    }

private slots:
    void lanesShareTheTimeAndAgree_data() { addCpuAndGpu(); }
    void lanesShareTheTimeAndAgree() {
        QFETCH(const Execution, execution);
        if (const std::string reason = whyMissing(execution); !reason.empty()) {
            QSKIP(reason.c_str());
        }
        const Scenario soup = loadScenario({.size = "150x100"});
        Race race(soup, {{Backend::Reference}, {Backend::Serial}, execution});
        const Viewport viewport{{-75, -50}, {150, 100}};
        race.aim({viewport}, {.region = viewport.cells()});
        QVERIFY(reaches(race, [](const Standings& now) {
            return now.lanes[0].generation > 300 && now.comparedLanes > 1;
        }));
        race.setRunning(false);
        const Standings standings = race.standings();
        QVERIFY(!standings.differedAt);
        QCOMPARE(standings.lanes[0].speedUp, 1.0);
        QVERIFY(standings.lanes[1].generation > standings.lanes[0].generation);

        // A pane shows its lane's own generation.
        QTRY_VERIFY(race.latestFrame(0).generation >= standings.lanes[0].generation);
        const Frame& frame = race.latestFrame(0);
        const auto expected = soup.start({});
        expected->advance(frame.generation);
        Samples samples;
        expected->sample(viewport, Residence::Host, samples);
        QVERIFY(frame.samples.host == samples.host);
    }

    void aLaneThatDiffersIsCaughtAndOneThatFailsIsNamed() {
        Scenario uneven = loadScenario({.size = "64"});
        uneven.fill = [fill = uneven.fill](Simulation& simulation) {
            if (simulation.execution().backend == Backend::Serial) {
                fill(simulation);
            }
        };
        const Race race(uneven, {{Backend::Serial}, {.algorithm = "tiles"}, {Backend::Reference}});
        QVERIFY(reaches(race, [](const Standings& now) { return now.differedAt.has_value(); }));
        TESSERA_CONTAINS(race.standings().verdict().c_str(), "DIFFER at generation 1.");
        TESSERA_CONTAINS(race.standings().lanes[1].progress().c_str(), "needs an open grid");
    }

    void modelsThatEndFinishTheRace() {
        for (const char* name : {"queens", "matrix-product"}) {
            const Race race(loadScenario({.source = name}), {{Backend::Serial}, {Backend::OpenMp}});
            QVERIFY(reaches(race, [](const Standings& now) {
                return std::ranges::count(now.lanes, "finished", &Standings::Lane::ending) == 2;
            }));
            QVERIFY(race.standings().comparedAt && !race.standings().differedAt);
        }
    }
};

TESSERA_SUITE(RaceTest)

} // namespace tessera::test

#include "race_test.moc"
