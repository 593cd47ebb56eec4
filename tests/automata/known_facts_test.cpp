#include "support/models.h"

namespace tessera::test {

/// Holds `reference`, on which every other test rests, against known facts.
class KnownFactsTest : public QObject {
    Q_OBJECT

private slots:
    void rPentominoHas116CellsAtGeneration1103() {
        // The grid is enlarged as the gliders fly, since `reference` is slow.
        Bitmap cells = drawn(".oo/oo./.o.");
        for (Index generation = 0; generation < 1103;) {
            const Index steps = std::min<Index>(8, 1103 - generation);
            const Region extent = cells.liveBounds().grown(steps);
            const auto simulation =
                automaton("Life", {extent, Edges::Plane}).instantiate(kTextbook);
            simulation->as<GridSimulation>()->write(cells);
            generation += simulation->advance(steps).steps.clamped();
            cells = simulation->as<GridSimulation>()->read(extent);
        }
        QCOMPARE(cells.population(), 116);
        QCOMPARE(cells.liveBounds().size(), (Size{501, 525}));
    }

    void aLoneCellOnTheSmallestTorusHasEightNeighbours() {
        for (const auto& [rule, survivors] : {std::pair{"B/S8", 1}, {"B/S01234567", 0}}) {
            const auto simulation = automaton(rule, {Region{0, 0, 1, 1}}).instantiate(kTextbook);
            simulation->as<GridSimulation>()->write(drawn("o"));
            simulation->advance(1);
            QCOMPARE(simulation->as<GridSimulation>()->census().population, survivors);
        }
    }

    void checksumsNeverChange() {
        const auto simulation = automaton("Life", {Region::centred({1024, 1024})}).instantiate({});
        simulation->as<GridSimulation>()->fill(simulation->as<GridSimulation>()->extent(), {});
        simulation->advance(100);
        QCOMPARE(simulation->checksum(), 0xCCF292274EBD9AF3);
    }
};

TESSERA_SUITE(KnownFactsTest)

} // namespace tessera::test

#include "known_facts_test.moc"
