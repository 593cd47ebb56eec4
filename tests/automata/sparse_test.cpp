#include "kinds/automata/formats/grid_suffix.h"
#include "kinds/automata/formats/pattern_reader.h"
#include "support/backends.h"
#include "support/models.h"

namespace tessera::test {

/// Skipping what is empty or settled, and grids that grow.
class SparseTest : public QObject {
    Q_OBJECT

    static std::unique_ptr<Simulation> started(const char* name, const Grid& grid,
                                               const Execution& execution) {
        const Pattern pattern = loadPattern(name);
        auto simulation = Automaton(pattern.rule, grid).instantiate(execution);
        simulation->as<GridSimulation>()->write(pattern.cells.dense);
        return simulation;
    }
    static Bitmap liveCellsOf(const Simulation& simulation) {
        return simulation.as<GridSimulation>()->read(
            simulation.as<GridSimulation>()->census().bounds);
    }

    static constexpr Grid kOpen{Region::centred({8, 8}), Edges::Open};

private slots:
    void initTestCase_data() { addFastExecutions("dense"); }
    void init() { TESSERA_SKIP_MISSING_EXECUTION(); }

    void skippingChangesNothing_data() {
        QTest::addColumn<QString>("rule");
        QTest::addColumn<QString>("edges");
        for (const char* edges : {":T%1,%2", ":P%1,%2", ":T%1+5,%2", ":K%1*,%2"}) {
            QTest::addRow("life-%c%c", edges[1], edges[4]) << "Life" << edges;
        }
        QTest::newRow("alternating") << "B0134/S0125"
                                     << ":T%1,%2";
        QTest::newRow("brain") << "Brian's Brain"
                               << ":T%1,%2";
        QTest::newRow("range") << "Bosco"
                               << ":T%1,%2";
        QTest::newRow("table") << "Table"
                               << ":P%1,%2";
    }
    void skippingChangesNothing() {
        QFETCH_GLOBAL(const Execution, execution);
        QFETCH(const QString, rule);
        QFETCH(const QString, edges);
        Dice dice(1);
        // A GPU skips only where a pass takes longer than listing its patches.
        const bool large = execution.backend == Backend::Cuda;
        const Size size = large ? Size{20000, 8100} : Size{1500, 1100};
        const auto [dynamics, grid] =
            parseRuleOnGrid((rule + edges.arg(size.width).arg(size.height)).toStdString(),
                            {.attached = randomTable(dice, "Table", 6, "vonNeumann", "rotate4")});
        const Automaton model(dynamics, grid.value());
        Execution thorough = execution;
        thorough.skip = false;
        const auto expected = model.instantiate(thorough);
        const auto actual = model.instantiate(execution);
        const Region extent = model.grid().extent;
        for (int round = 0; round < 8; ++round) {
            // On a corner, an edge and inside, in turn.
            const Point centre{
                round % 3 == 0 ? extent.right : dice.between(extent.left, extent.right),
                round % 3 < 2 ? extent.top : dice.between(extent.top, extent.bottom)};
            const Index steps = dice.between(20, rule == "Life" ? 400 : 40);
            for (Simulation* simulation : {expected.get(), actual.get()}) {
                simulation->as<GridSimulation>()->fill(Region::at(centre, {}).grown(20),
                                                       model.soup(0.45, round));
                simulation->advance(steps);
                for (int step = 0; step < round; ++step) {
                    simulation->advance(1);
                }
            }
            QCOMPARE(actual->as<GridSimulation>()->census(),
                     expected->as<GridSimulation>()->census());
        }
        QCOMPARE(actual->as<GridSimulation>()->read(extent),
                 expected->as<GridSimulation>()->read(extent));
        QCOMPARE(expected->work().skipped, 0.0);
        QVERIFY(actual->work().skippedShare() > 0.25);
    }

    void stillLifesAndBlinkersAreSkipped() {
        QFETCH_GLOBAL(const Execution, execution);
        const Index side = execution.backend == Backend::Cuda ? 8192 : 1024;
        const auto simulation =
            automaton("Life", {Region::centred({side, side})}).instantiate(execution);
        Bitmap ash(simulation->as<GridSimulation>()->extent());
        for (Index y = ash.region().top; y < ash.region().bottom; y += 32) {
            for (Index x = ash.region().left; x < ash.region().right; x += 32) {
                ash.paste(drawn("oo...ooo/oo......", {x, y + 5}));
            }
        }
        simulation->as<GridSimulation>()->write(ash);
        simulation->advance(8000);
        const Work before = simulation->work();
        simulation->advance(800);
        QCOMPARE((simulation->work() - before).skippedShare(), 1.0);
        QCOMPARE(simulation->as<GridSimulation>()->read(ash.region()), ash);
    }

    void anOpenGridIsAnInfinitePlane() {
        QFETCH_GLOBAL(const Execution, execution);
        const auto simulation = started("acorn", kOpen, execution);
        simulation->advance(5206);
        const Census census = simulation->as<GridSimulation>()->census();
        QCOMPARE(census.population, 633);
        QCOMPARE(census.bounds.size(), (Size{2325, 2497}));
    }

    void itKeepsUpWithTheSpeedOfLight() {
        QFETCH_GLOBAL(const Execution, execution);
        const auto simulation = automaton("R5,C0,M0,S1..1,B1..1,NM", kOpen).instantiate(execution);
        simulation->as<GridSimulation>()->write(drawn("o"));
        simulation->advance(150);
        QCOMPARE(simulation->as<GridSimulation>()->census().bounds,
                 (Region{0, 0, 1, 1}.grown(750)));
    }

    void itFollowsAGliderAndShrinks() {
        QFETCH_GLOBAL(const Execution, execution);
        const auto simulation = started("glider", kOpen, execution);
        const Bitmap start = liveCellsOf(*simulation);
        simulation->as<GridSimulation>()->write(drawn("o", {-6000, 7000}));
        QVERIFY(simulation->as<GridSimulation>()->extent().width() > 6000);
        simulation->advance(12000);
        QCOMPARE(liveCellsOf(*simulation), start.moved({3000, 3000}));
        QVERIFY(simulation->as<GridSimulation>()->extent().width() < 1000);
    }

    void atItsLimitItStopsWithTheStateIntact() {
        QFETCH_GLOBAL(const Execution, execution);
        const Point corner{kCoordinateLimit - 20, 0};
        const auto simulation =
            automaton("Life", {Region::at(corner, {3, 3}), Edges::Open}).instantiate(execution);
        const Bitmap glider = drawn(".o./..o/ooo", corner);
        simulation->as<GridSimulation>()->write(glider);
        TESSERA_CONTAINS(
            errorOf([&] {
                simulation->as<GridSimulation>()->write(drawn("o", {0, Index{1} << 40}));
            }),
            "but only");
        QCOMPARE(liveCellsOf(*simulation), glider);
        TESSERA_CONTAINS(errorOf([&] { simulation->advance(1000); }),
                         "cannot grow past generation");
        QVERIFY(simulation->generation() > 60);
        QCOMPARE(simulation->as<GridSimulation>()->census().population, 5);
    }

    void aGrownStateMovesBetweenBackends() {
        QFETCH_GLOBAL(const Execution, execution);
        const auto first = started("r-pentomino", kOpen, execution);
        first->advance(1000);
        const auto second = started("block", kOpen, {});
        copyState(*first, *second);
        second->advance(103);
        QCOMPARE(second->as<GridSimulation>()->census().population, 116);
    }
};

TESSERA_SUITE(SparseTest)

} // namespace tessera::test

#include "sparse_test.moc"
