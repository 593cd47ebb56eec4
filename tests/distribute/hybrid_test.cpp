#include "distribute/backends.h"
#include "distribute/teams/leader.h"
#include "kinds/automata/blocks/partitioned_simulation.h"
#include "random_cases.h"
#include "support/backends.h"

namespace tessera::test {

class HybridTest : public QObject {
    Q_OBJECT

    static Execution hybridOf(std::vector<Backend> devices) {
        return {.backend = Backend::Hybrid, .threads = 2, .devices = std::move(devices)};
    }
    static void addDeviceLists() {
        QTest::addColumn<Execution>("execution");
        QTest::newRow("cpus") << hybridOf({Backend::Serial, Backend::OpenMp});
        QTest::newRow("three cpus")
            << hybridOf({Backend::Serial, Backend::Serial, Backend::Serial});
        if (gpu().available()) {
            QTest::newRow("default") << hybridOf({});
            QTest::newRow("two gpus") << hybridOf({Backend::Serial, Backend::Cuda, Backend::Cuda});
        }
    }

private slots:
    void anySplitGivesTheResultOfOneDevice_data() { addDeviceLists(); }
    void anySplitGivesTheResultOfOneDevice() {
        QFETCH(Execution, execution);
        Dice dice(5);
        for (int index = 0; index < kCuttableSoups; ++index) {
            const Scenario soup = cuttableSoup(index, dice, 12);
            execution.split = index < 2 ? index : shareOf(dice.between(0, 100), 100);
            const auto shared = soup.start(execution);
            const auto single = soup.start({});
            const Region edited = dice.regionNear(soup.model->expect<Automaton>().grid().extent);
            const Index steps = dice.between(1, 70);
            for (Simulation* simulation : {shared.get(), single.get()}) {
                simulation->advance(steps);
                simulation->as<GridSimulation>()->fill(edited, {.seed = 9});
                simulation->advance(5);
            }
            QCOMPARE(shared->as<GridSimulation>()->census(),
                     single->as<GridSimulation>()->census());
            QCOMPARE(shared->as<GridSimulation>()->read(edited),
                     single->as<GridSimulation>()->read(edited));
            const Region shown = soup.model->expect<Automaton>().grid().extent;
            QVERIFY(pictureOf(*shared, shown, 1 + index % 4) ==
                    pictureOf(*single, shown, 1 + index % 4));
        }
    }

    void movingTheCutKeepsEveryCell_data() { addDeviceLists(); }
    void movingTheCutKeepsEveryCell() {
        QFETCH(const Execution, execution);
        const std::vector<Backend> devices = execution.devices.empty()
                                                 ? std::vector{Backend::Cuda, Backend::OpenMp}
                                                 : execution.devices;
        std::vector<Execution> ranks;
        ranks.reserve(devices.size());
        for (const Backend device : devices) {
            ranks.push_back({.backend = device, .threads = 2});
        }
        const Scenario soup = loadScenario({.rule = "345/2/4", .size = "333x400"});
        const auto& life = soup.model->expect<Automaton>();
        const Size slabs{1, std::ssize(devices)};
        PartitionedSimulation shared({startThreadTeam(devices, soup.model), ranks}, life,
                                     life.grid(), execution);
        soup.applyTo(shared);
        const auto single = soup.start({});
        Dice dice(6);
        for (int move = 0; move < 12; ++move) {
            std::vector<double> shares(devices.size());
            const double taken = shareOf(dice.between(0, 4), 4);
            shares[dice.between(0, slabs.height - 1)] += taken;
            shares[dice.between(0, slabs.height - 1)] += 1 - taken;
            shared.recut({.shares = shares});
            QCOMPARE(std::ssize(shared.parts()), slabs.height - std::ranges::count(shares, 0));
            shared.advance(31);
            single->advance(31);
            QCOMPARE(shared.census(), single->as<GridSimulation>()->census());
        }
    }

    void aPinnedSplitStays() {
        Execution execution = hybridOf({Backend::Serial, Backend::Reference});
        execution.split = 0.25;
        const auto simulation = loadScenario({.size = "100x200"}).start(execution);
        simulation->advance(500);
        QVERIFY(!simulation->isTuning());
        QVERIFY(simulation->as<GridSimulation>()->parts() ==
                (std::vector<GridPart>{{boxOf({-50, -100, 50, -50}), Backend::Serial},
                                       {boxOf({-50, -50, 50, 100}), Backend::Reference}}));
    }

    /// `reference` is a thousand times the slower, so no load on the machine changes the outcome.
    void theSlowerDeviceLosesItsRows() {
        const Scenario soup = loadScenario({.size = "1024"});
        const auto simulation = soup.start(hybridOf({Backend::Reference, Backend::Serial}));
        QCOMPARE(simulation->as<GridSimulation>()->parts().size(), 2);
        while (simulation->isTuning()) {
            simulation->advance(240);
        }
        QVERIFY(simulation->as<GridSimulation>()->parts() ==
                (std::vector<GridPart>{{boxOf(soup.model->frameOf({})), Backend::Serial}}));
        const auto single = soup.start({});
        single->advance(simulation->clock());
        QCOMPARE(simulation->checksum(), single->checksum());
    }

    void whatCannotRunIsNamed() {
        const Execution execution = hybridOf({Backend::Serial, Backend::Serial});
        TESSERA_CONTAINS(errorOf([&] { loadScenario({.edges = "sphere"}).start(execution); }),
                         "a sphere grid cannot be cut");
        TESSERA_CONTAINS(errorOf([&] { loadScenario({.size = "9999999"}).start(execution); }),
                         "device 0: a 9999999x500");
    }
};

TESSERA_SUITE(HybridTest)

} // namespace tessera::test

#include "hybrid_test.moc"
