#include "device/host/host_memory.h"
#include "support/backends.h"
#include "support/checks.h"
#include "support/models.h"

namespace tessera::test {

/// Holds every fast backend against `reference`.
class BackendTest : public QObject {
    Q_OBJECT

    /// Sides cluster round the widths of words, groups and tiles, where mistakes would hide.
    static Grid randomGrid(Dice& dice) {
        constexpr std::array<Index, 8> kSides{1, 3, 8, 33, 64, 128, 464, 930};
        const auto side = [&](Index kinds) {
            return std::max<Index>(1, kSides.at(dice.between(0, kinds - 1)) + dice.between(-2, 2));
        };
        const bool wide = dice.between(0, 1) == 0;
        const Size size{side(wide ? 8 : 5), side(wide ? 4 : 7)};
        return {Region::at({dice.between(-200, 200), dice.between(-200, 200)}, size),
                kEdges.at(dice.between(0, 1))};
    }

    static void compareRuns(const Automaton& model, const Execution& execution, Dice& dice,
                            Index longestRun) {
        const Region extent = model.grid().extent;
        const auto expected = model.instantiate(kTextbook);
        const auto actual = model.instantiate(execution);
        for (const Region& region : {extent, dice.regionNear(extent)}) {
            const Soup soup{0.4, static_cast<std::uint64_t>(dice.between(0, 1000))};
            const Index steps = dice.between(1, longestRun);
            for (Simulation* simulation : {expected.get(), actual.get()}) {
                simulation->as<GridSimulation>()->fill(region, soup);
                QCOMPARE(simulation->advance(steps).steps, steps);
            }
            QCOMPARE(actual->as<GridSimulation>()->read(extent.grown(70)),
                     expected->as<GridSimulation>()->read(extent.grown(70)));
            QCOMPARE(actual->as<GridSimulation>()->census(),
                     expected->as<GridSimulation>()->census());
        }
    }

private slots:
    void initTestCase_data() { addFastExecutions("dense"); }
    void init() { TESSERA_SKIP_MISSING_EXECUTION(); }

    void lifeOnRandomGrids() {
        QFETCH_GLOBAL(const Execution, execution);
        Dice dice(1);
        for (int trial = 0; trial < 60; ++trial) {
            compareRuns(automaton("Life", randomGrid(dice)), execution, dice, 80);
        }
    }

    void randomRules() {
        QFETCH_GLOBAL(const Execution, execution);
        Dice dice(2);
        for (int trial = 0; trial < 2; ++trial) {
            const std::string rule = randomCountingRule(dice);
            const Edges edges = kEdges.at(trial % 2);
            compareRuns(automaton(rule, {randomGrid(dice).extent, edges}), execution, dice, 40);
        }
    }

    void rulesWithoutLogic() {
        QFETCH_GLOBAL(const Execution, execution);
        Dice dice(3);
        for (const char* rule : {"B/S", "B/S012345678"}) {
            compareRuns(automaton(rule, randomGrid(dice)), execution, dice, 9);
        }
    }

    void gridsOfManyTiles() {
        QFETCH_GLOBAL(const Execution, execution);
        Dice dice(4);
        for (const Edges edges : {Edges::Torus, Edges::Plane}) {
            compareRuns(automaton("Life", {Region::centred({3901, 131}), edges}), execution, dice,
                        30);
            compareRuns(automaton("Life", {Region::centred({70, 4500}), edges}), execution, dice,
                        30);
        }
    }

    void readsBackWhatWasWritten() {
        QFETCH_GLOBAL(const Execution, execution);
        Dice dice(5);
        for (int trial = 0; trial < 40; ++trial) {
            const Grid grid = randomGrid(dice);
            const auto simulation = automaton("Life", grid).instantiate(execution);
            Bitmap expected(grid.extent);
            for (std::uint64_t seed = 0; seed < 3; ++seed) {
                Bitmap patch(dice.regionNear(grid.extent));
                patch.update(patch.region(), [&](CellWord, Index word, Index y, int) {
                    return Soup{0.1, seed}.cells(word, y);
                });
                simulation->as<GridSimulation>()->write(patch);
                expected.paste(patch);
            }
            const Region window = dice.regionNear(grid.extent);
            QCOMPARE(simulation->as<GridSimulation>()->read(window), expected.cropped(window));
            QCOMPARE(simulation->as<GridSimulation>()->census().population, expected.population());
            QCOMPARE(simulation->as<GridSimulation>()->census().bounds, expected.liveBounds());
        }
    }

    void samplesAreTheLiveShareRoundedUp() {
        QFETCH_GLOBAL(const Execution, execution);
        Dice dice(6);
        for (const Index stride : {1, 2, 3, 7, 16, 52, 64, 150}) {
            const Grid grid{Region::at({dice.between(-90, 0), -40}, {333, 211})};
            const auto simulation = automaton("Life", grid).instantiate(execution);
            simulation->as<GridSimulation>()->fill(grid.extent, {0.3, 7});
            simulation->advance(3);
            const Bitmap cells = simulation->as<GridSimulation>()->read(grid.extent);
            const Viewport view{{-111, -50}, {500 / stride, 300 / stride}, stride};
            Samples samples;
            simulation->sample(view, Residence::Host, samples);
            for (Index index = 0; index < view.sampleCount(); ++index) {
                const Region square =
                    view.cellsOfSample(index % view.size.width, index / view.size.width)
                        .intersected(grid.extent);
                const Index area = std::max<Index>(1, square.width() * square.height());
                QCOMPARE(Index{samples.host.at(index)},
                         ceilDiv(255 * cells.cropped(square).population(), area));
            }
        }
    }

    void stateMovesBetweenBackends() {
        QFETCH_GLOBAL(const Execution, execution);
        const Automaton model = automaton("Life", {Region::centred({9001, 4100})});
        const auto first = model.instantiate(execution);
        first->as<GridSimulation>()->fill(model.grid().extent, {});
        first->advance(5);
        int records = 0;
        first->save([&](const Record&) { ++records; });
        QVERIFY(records > 2);
        const auto second = model.instantiate({});
        copyState(*first, *second);
        second->advance(30);
        const Census expected = second->as<GridSimulation>()->census();
        first->clear();
        copyState(*second, *first);
        QCOMPARE(first->as<GridSimulation>()->census(), expected);
        QCOMPARE(first->generation(), 35);
    }

    void anInterruptLeavesAWholeGeneration() {
        QFETCH_GLOBAL(const Execution, execution);
        const Automaton model = automaton("Life", {Region::centred({300, 200})});
        const auto stopped = model.instantiate(execution);
        const auto whole = model.instantiate({});
        stopped->as<GridSimulation>()->fill(model.grid().extent, {});
        whole->as<GridSimulation>()->fill(model.grid().extent, {});
        const Advance made = stopped->advance(1'000'000'000, [] { return true; });
        QCOMPARE(made.stop, Stop::Interrupted);
        QCOMPARE(stopped->generation(), made.steps);
        whole->advance(made.steps);
        QCOMPARE(stopped->checksum(), whole->checksum());
    }

    void gliderCrossesTheCornerOfMoreThan2To32Cells() {
        QFETCH_GLOBAL(const Execution, execution);
        if (execution.instructionSet || execution.schedule == Schedule::Static) {
            QSKIP("indexing does not depend on the instruction set or the schedule");
        }
        if (availableHostMemory() < Index{3} << 30) {
            QSKIP("needs 3 GiB of memory");
        }
        const Region extent = Region::centred({65601, 65599});
        const auto simulation = automaton("Life", {extent}).instantiate(execution);
        simulation->as<GridSimulation>()->write(
            drawn(".o./..o/ooo", {extent.right - 3, extent.bottom - 3}));
        simulation->advance(16);
        const Bitmap expected = drawn(".o./..o/ooo", extent.origin() + Point{1, 1});
        QCOMPARE(simulation->as<GridSimulation>()->read(expected.region()), expected);
        QCOMPARE(simulation->as<GridSimulation>()->census().population, 5);
        simulation->as<GridSimulation>()->fill(extent, {.density = 1});
        QCOMPARE(simulation->as<GridSimulation>()->census().population,
                 extent.width() * extent.height());
        const MemoryUse memory = simulation->memory();
        QVERIFY(static_cast<double>(memory.host + memory.device) < extent.size().area() * 2.1 / 8);
    }

    void refusesAGridThatCannotFit() {
        QFETCH_GLOBAL(const Execution, execution);
        const Automaton model =
            automaton("Life", {Region::centred({kCoordinateLimit, kCoordinateLimit})});
        TESSERA_CONTAINS(errorOf([&] { model.instantiate(execution); }), "but only");
    }
};

TESSERA_SUITE(BackendTest)

} // namespace tessera::test

#include "backend_test.moc"
