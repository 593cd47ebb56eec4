#include "kinds/automata/blocks/streamed_simulation.h"
#include "kinds/automata/growing_simulation.h"
#include "random_cases.h"
#include "support/backends.h"

namespace tessera::test {

class StreamingTest : public QObject {
    Q_OBJECT

    /// Through a device that holds only so many rows.
    static std::unique_ptr<Simulation> streamed(const Scenario& scenario, Backend device,
                                                Index rows) {
        auto simulation = simulationOf(
            scenario.model->expect<Automaton>(), [=](const Automaton& model, const Grid& grid) {
                return makeStreamedSimulation(model, grid, {device}, [&](const Grid& band) {
                    return band.extent.height() <= rows ? model.instantiateFixed(band, {device})
                                                        : throw MemoryError("the device is full");
                });
            });
        scenario.applyTo(*simulation);
        return simulation;
    }

private slots:
    void bandsGiveTheResultOfOneDevice_data() {
        QTest::addColumn<Execution>("execution");
        QTest::newRow("serial") << Execution{Backend::Serial};
        if (gpu().available()) {
            QTest::newRow("cuda") << Execution{Backend::Cuda};
        }
    }
    void bandsGiveTheResultOfOneDevice() {
        QFETCH(const Execution, execution);
        Dice dice(8);
        for (int index = 0; index < kCuttableSoups; ++index) {
            const Scenario soup = cuttableSoup(index, dice, 100);
            const auto banded = streamed(soup, execution.backend, dice.between(12, 130));
            const auto single = soup.start({});
            for (const Index steps : {dice.between(10, 40), Index{1}}) {
                banded->advance(steps);
                single->advance(steps);
                QCOMPARE(banded->as<GridSimulation>()->census(),
                         single->as<GridSimulation>()->census());
            }
            QVERIFY(banded->as<GridSimulation>()->parts().size() > 1);
        }
    }

    void anInterruptedSweepChangesNothing() {
        const auto simulation = streamed(loadScenario({.size = "300"}), Backend::Serial, 100);
        const Census before = simulation->as<GridSimulation>()->census();
        int bands = 0;
        QCOMPARE(simulation->advance(5, [&] { return ++bands == 2; }).steps, 0);
        QCOMPARE(simulation->as<GridSimulation>()->census(), before);
    }

    void whatCannotBeStreamedIsNamed() {
        TESSERA_CONTAINS(
            errorOf([] { streamed(loadScenario({.edges = "klein"}), Backend::Serial, 99); }),
            "a klein grid cannot be cut");
        TESSERA_CONTAINS(errorOf([] { streamed(loadScenario({}), Backend::Serial, 2); }),
                         "not even one row");
    }

    void aGpuKeepsToItsLimit() {
        if (!gpu().available()) {
            QSKIP(gpu().problem.c_str());
        }
        const Scenario soup = loadScenario({.size = "8000x9001"});
        const auto single = soup.start({Backend::Cuda});
        single->advance(500);
        const Index limit = single->memory().device / 4;
        const auto banded = soup.start({.backend = Backend::Cuda, .deviceMemory = limit});
        const auto shared =
            soup.start({.backend = Backend::Hybrid, .deviceMemory = limit, .split = 0.9});
        for (Simulation* simulation : {banded.get(), shared.get()}) {
            simulation->advance(500);
            QCOMPARE(simulation->checksum(), single->checksum());
        }
        QVERIFY(banded->memory().device <= limit);
    }
};

TESSERA_SUITE(StreamingTest)

} // namespace tessera::test

#include "streaming_test.moc"
