#include "kinds/automata/hash/stream_evolver.h"
#include "kinds/automata/quadtree/tree_cells.h"
#include "kinds/automata/quadtree/tree_measures.h"
#include "support/models.h"

namespace tessera::test {

/// Streams of ships that pass, graze and hit each other, held against `tiles`.
class StreamsTest : public QObject {
    Q_OBJECT

    static constexpr Grid kOpen{Region::centred({8, 8}), Edges::Open};

    struct Course {
        const char* ship;
        /// The same ship, flying the other way.
        const char* opposite;
        Point along;
    };
    static constexpr std::array kCourses{
        Course{".o./..o/ooo", "ooo/o../.o.", {1, 1}}, Course{".o./o../ooo", "ooo/..o/.o.", {-1, 1}},
        Course{"o..o./....o/o...o/.oooo", "oooo./o...o/o..../.o..o", {1, 0}},
        Course{"o.o./...o/...o/o..o/.ooo", "ooo./o..o/o.../o.../.o.o", {0, 1}}};

    /// Two streams at uneven spacing, head on but `gap` cells to the side.
    static void lay(GridSimulation& grid, const Course& course, Index gap, Index ships,
                    Dice& dice) {
        const Point side = course.along.x == 0 ? Point{gap, 0} : Point{0, gap};
        Point offsets{50, 50};
        for (Index ship = 0; ship < ships; ++ship) {
            offsets = offsets + Point{dice.between(20, 400), dice.between(20, 400)};
            grid.write(
                drawn(course.ship, {-offsets.x * course.along.x, -offsets.x * course.along.y}));
            grid.write(drawn(course.opposite,
                             side + Point{offsets.y * course.along.x, offsets.y * course.along.y}));
        }
    }

private slots:
    void streamsAtAnyDistanceEndAsTheyDoCellByCell() {
        const Automaton life = automaton("Life", kOpen);
        const auto leaves = makeLeafStepper(life.kernels(), InstructionSet::Sse2);
        Dice dice(5);
        for (const Course& course : kCourses) {
            for (const Index gap : {0, 3, 6, 9, 14, 22, 30, 41, 70, 900}) {
                const auto expected = life.instantiateNamed({.algorithm = "tiles"});
                lay(*expected, course, gap, 12, dice);
                // A block that the forward stream may hit, graze or pass.
                expected->write(drawn("oo/oo", {900 * course.along.x + dice.between(-40, 40),
                                                900 * course.along.y + dice.between(-40, 40)}));
                Quadtree tree({1, 4});
                copyTree(*expected->tree(), tree);
                Evolver evolver(tree, *leaves, {.threads = 1}, 1 << 28);
                StreamEvolver streams(tree, evolver, StreamEvolver::kLowestMerge, 1 << 28);
                for (const int exponent : {10, 12, 9, 11}) {
                    QCOMPARE(streams.jump(exponent, [] { return false; }),
                             StreamEvolver::Outcome::Done);
                    expected->advance(Index{1} << exponent);
                    QCOMPARE(checksumOf(tree), expected->checksum());
                }
                QVERIFY(gap < 70 || streams.hasPaid());
            }
        }
    }

    void hashTurnsToStreamsByItselfInAnyMemory() {
        const Automaton life = automaton("Life", kOpen);
        const auto laid = [&](const Execution& execution) {
            auto grid = life.instantiateNamed(execution);
            Dice dice(1);
            lay(*grid, kCourses.front(), 120, 1500, dice);
            return grid;
        };
        // Ships that meet nothing only move: these by a quarter of the steps.
        const Index steps = 1'500'000;
        const Region before = laid({.algorithm = "hash"})->census().bounds;
        std::optional<Census> first;
        for (const Index memory : {0, 24 << 20}) {
            const auto grid = laid({.algorithm = "hash", .memory = memory});
            grid->advance(steps);
            const Census after = grid->census();
            QVERIFY(std::get<Index>(grid->diagnostics().at("stream_jumps")) > 0);
            QCOMPARE(after.population, 15'000);
            QVERIFY(std::abs(after.bounds.width() - steps / 2) < 900 && before.width() > steps / 3);
            QCOMPARE(after, first.value_or(after));
            first = after;
        }
    }
};

TESSERA_SUITE(StreamsTest)

} // namespace tessera::test

#include "streams_test.moc"
