#include "kinds/automata/formats/pattern_reader.h"
#include "support/checks.h"
#include "support/models.h"

#include <QRegularExpression>

namespace tessera::test {

namespace {

// Every figure in these tables agrees with Golly's bgolly on an unbounded grid.

/// Still lifes, oscillators and spaceships: the whole pattern comes back, moved by `shift`.
struct Cycle {
    const char* name;
    Index period;
    Point shift = {};
    /// The first generation that belongs to the cycle.
    Index start = 0;
};

constexpr auto kCycles = std::to_array<Cycle>({
    {"beehive", 1},
    {"block", 1},
    {"boat", 1},
    {"eater", 1},
    {"loaf", 1},
    {"beacon", 2},
    {"blinker", 2},
    {"toad", 2},
    {"pulsar", 3},
    {"octagon", 5},
    {"figure-eight", 8},
    {"koks-galaxy", 8},
    {"tumbler", 14},
    {"pentadecathlon", 15},
    {"queen-bee-shuttle", 30},
    {"twin-bees-shuttle", 46},
    {"glider", 4, {1, 1}},
    {"lightweight-spaceship", 4, {2, 0}},
    {"middleweight-spaceship", 4, {2, 0}},
    {"heavyweight-spaceship", 4, {2, 0}},
    {"loafer", 7, {-1, 0}},
    {"weekender", 7, {0, -2}},
    {"copperhead", 10, {0, -1}},
    {"highlife-bomber", 48, {-8, -8}, 12},
    {"seeds-moon", 1, {-1, 0}},
});

/// Guns and puffers: the cells of `engine` come back, moved by `shift`, while the rest piles up.
struct Growth {
    const char* name;
    Index period;
    Point shift;
    Index start;
    /// Where it is at generation `start`, without the exhaust, whose period may be longer.
    Region engine;
    /// At generation `start`, and after each period from there.
    std::array<Index, 5> populations;
};

constexpr auto kGrowths = std::to_array<Growth>({
    {"gosper-glider-gun", 30, {}, 0, {-18, -4, 18, 5}, {36, 41, 46, 51, 56}},
    {"simkin-glider-gun", 120, {}, 0, {-16, -10, 17, 11}, {36, 41, 46, 51, 56}},
    {"blinker-puffer", 8, {-4, 0}, 16, {-12, -9, -2, 9}, {43, 46, 49, 52, 55}},
    {"puffer-train", 20, {10, 0}, 200, {96, -9, 103, 9}, {297, 303, 374, 364, 421}},
    {"noahs-ark", 96, {-8, -8}, 960, {-88, -88, -59, -76}, {430, 526, 550, 714, 502}},
    {"ten-cell-growth", 96, {-8, -8}, 960, {-65, -62, -37, -47}, {161, 187, 173, 193, 219}},
});

struct Methuselah {
    const char* name;
    /// The generation from which the population stays the same.
    Index lifespan;
    Index population;
};

constexpr auto kMethuselahs = std::to_array<Methuselah>({
    {"diehard", 130, 0},
    {"b-heptomino", 148, 28},
    {"r-pentomino", 1103, 116},
    {"acorn", 5206, 633},
    {"rabbits", 17331, 1744},
});

struct Replicator {
    const char* name;
    Index generations;
    std::vector<Point> copies;
};

const auto kReplicators = std::to_array<Replicator>({
    {"highlife-replicator", 12, {{-2, -2}, {2, 2}}},
    {"fredkin-replicator",
     8,
     {{-8, -8}, {0, -8}, {8, -8}, {-8, 0}, {8, 0}, {-8, 8}, {0, 8}, {8, 8}}},
});

template <class Table> void addRows(const Table& table) {
    QTest::addColumn<int>("index");
    int index = 0;
    for (const auto& row : table) {
        QTest::newRow(row.name) << index++;
    }
}

template <class Table> const auto& currentRow(const Table& table) {
    QFETCH(const int, index);
    return table[index];
}

Pattern shipped(const std::string& name) {
    for (const EmbeddedFile& file : automataKind().shipped()) {
        if (file.name == name + ".rle") {
            return readPattern(file.bytes, file.name);
        }
    }
    throw InputError(name + " is not shipped");
}

QString commentOf(const Pattern& pattern, char letter) {
    return QString::fromStdString(commentText(pattern.comments, letter));
}

/// A pattern running on a square plane.
class Field {
public:
    Field(const Pattern& pattern, Index side)
        : simulation_(Automaton(pattern.rule, Grid{Region::centred({side, side}), Edges::Plane})
                          .instantiate({.backend = Backend::Serial, .instructionSet = {}})) {
        grid().write(pattern.cells.dense);
    }

    void advance(Index steps) { grid().advance(steps); }
    Bitmap cells(const Region& region) const { return grid().read(region); }
    Bitmap liveCells() const { return cells(grid().census().bounds); }
    Index population() const { return grid().census().population + removedCells_; }

    /// Takes gliders off before they hit the edge, but keeps them in the population. A plane wide
    /// enough to hold them would take far longer.
    void advanceRemovingGliders(Index steps) {
        constexpr Index kMargin = 32;
        for (; steps > 0; steps -= 2 * kMargin) {
            advance(std::min(steps, 2 * kMargin));
            removeGlidersOutside(grid().extent().grown(-kMargin));
        }
    }

private:
    GridSimulation& grid() const { return *simulation_->as<GridSimulation>(); }

    void removeGlidersOutside(const Region& inner) {
        const Region& extent = grid().extent();
        const Bitmap all = cells(extent);
        Bitmap outside = all;
        outside.fill(inner, 0);
        while (outside.population() > 0) {
            const Index y = outside.liveBounds().top;
            const Point cell{outside.findOtherThan({extent.left, y}, 0), y};
            const Region glider = Region::at(cell, {1, 1}).grown(2);
            QCOMPARE(all.cropped(glider).population(), 5);
            outside.fill(glider, 0);
            grid().write(Bitmap(glider));
            removedCells_ += 5;
        }
    }

    std::unique_ptr<Simulation> simulation_;
    Index removedCells_ = 0;
};

Bitmap atOrigin(const Bitmap& cells) {
    return cells.moved(Point{} - cells.region().origin());
}

} // namespace

class ShippedPatternsTest : public QObject {
    Q_OBJECT

private slots:
    void theKaleidoscopeStaysBusyUntilItLoops() {
        const auto simulation = loadScenario({.source = "kaleidoscope"}).start({});
        const auto& grid = simulation->expect<GridSimulation>();
        while (simulation->generation() < 4500) {
            // Every common oscillator is back after 120 generations.
            Bitmap changed = grid.read(grid.extent());
            simulation->advance(120);
            const Bitmap later = grid.read(grid.extent());
            changed.update(grid.extent(), [&](CellWord bits, Index word, Index y, int) {
                return bits ^ later.word(word, y, 0);
            });
            QVERIFY(changed.population() > 200);
        }
    }

    void everyFileHasOneRow() {
        QStringList rows{"kaleidoscope.rle"};
        const auto list = [&](const auto& table) {
            for (const auto& row : table) {
                rows << QString(row.name) + ".rle";
            }
        };
        list(kCycles);
        list(kGrowths);
        list(kMethuselahs);
        list(kReplicators);
        QStringList files;
        for (const EmbeddedFile& file : automataKind().shipped()) {
            files << QString::fromUtf8(file.name);
        }
        rows.sort();
        files.sort();
        QCOMPARE(files, rows);
    }

    void isDescribedAndCentred_data() {
        QTest::addColumn<QString>("name");
        for (const EmbeddedFile& file : automataKind().shipped()) {
            const QString name = QString::fromUtf8(file.name).chopped(4);
            QTest::newRow(qPrintable(name)) << name;
        }
    }

    void isDescribedAndCentred() {
        QFETCH(const QString, name);
        QVERIFY(QRegularExpression("^[a-z0-9]+(-[a-z0-9]+)*$").match(name).hasMatch());
        const Pattern pattern = shipped(name.toStdString());
        QVERIFY(!commentOf(pattern, 'N').isEmpty());
        QVERIFY(!commentOf(pattern, 'O').isEmpty());
        const QRegularExpression description("^(Still life|Oscillator|Spaceship|Gun|Puffer|"
                                             "Methuselah|Growth|Replicator): .+\\.$");
        QVERIFY(description.match(commentOf(pattern, 'C').section(" [[", 0, 0)).hasMatch());
        for (const std::string& line : pattern.comments) {
            QVERIFY2(line.size() < 80, line.c_str());
        }
        const Region bounds = pattern.cells.dense.liveBounds();
        QCOMPARE(bounds, Region::centred(bounds.size()));
    }

    void repeatsWithItsPeriod_data() { addRows(kCycles); }

    void repeatsWithItsPeriod() {
        const Cycle& row = currentRow(kCycles);
        const Pattern pattern = shipped(row.name);
        const char* stationary = row.period == 1 ? "Still life:" : "Oscillator:";
        TESSERA_CONTAINS(commentOf(pattern, 'C'), row.shift == Point{} ? stationary : "Spaceship:");

        Field field(pattern, 128);
        field.advance(row.start);
        const Bitmap first = field.liveCells();
        QVERIFY(first.population() > 0);
        for (Index step = 1; step < row.period; ++step) {
            field.advance(1);
            QVERIFY2(atOrigin(field.liveCells()) != atOrigin(first), "The period is shorter");
        }
        field.advance(1);
        QCOMPARE(field.liveCells(), first.moved(row.shift));
    }

    void growsFromARepeatingEngine_data() { addRows(kGrowths); }

    void growsFromARepeatingEngine() {
        const Growth& row = currentRow(kGrowths);
        Field field(shipped(row.name), 640);
        field.advance(row.start);
        const Bitmap first = field.cells(row.engine);
        QVERIFY(first.population() > 0);
        QCOMPARE(field.population(), row.populations[0]);
        for (Index step = 1; step < row.period * std::ssize(row.populations); ++step) {
            field.advance(1);
            const Point shift{row.shift.x * step / row.period, row.shift.y * step / row.period};
            const Bitmap engine = field.cells(row.engine.moved(shift));
            if (step % row.period == 0) {
                QCOMPARE(engine, first.moved(shift));
                QCOMPARE(field.population(),
                         row.populations[static_cast<std::size_t>(step / row.period)]);
            } else {
                QVERIFY2(engine != first.moved(shift), "The period is shorter");
            }
        }
    }

    void settlesAtItsLifespan_data() { addRows(kMethuselahs); }

    void settlesAtItsLifespan() {
        const Methuselah& row = currentRow(kMethuselahs);
        const Pattern pattern = shipped(row.name);
        TESSERA_CONTAINS(commentOf(pattern, 'C'), QString::number(row.lifespan));

        Field field(pattern, 768);
        field.advanceRemovingGliders(row.lifespan - 1);
        QVERIFY(field.population() != row.population);
        for (int step = 0; step < 30; ++step) {
            field.advance(1);
            QCOMPARE(field.population(), row.population);
        }
    }

    void becomesCopiesOfItself_data() { addRows(kReplicators); }

    void becomesCopiesOfItself() {
        const Replicator& row = currentRow(kReplicators);
        const Pattern pattern = shipped(row.name);
        Field field(pattern, 64);
        field.advance(row.generations);
        const Bitmap cells = field.liveCells();
        QCOMPARE(cells.population(), pattern.cells.population() * std::ssize(row.copies));
        // The boxes of the copies may overlap, so they are compared together.
        Bitmap copies(cells.region());
        for (const Point offset : row.copies) {
            const Bitmap copy = pattern.cells.dense.moved(offset);
            copies.update(copy.region(), [&](CellWord before, Index word, Index y, int) {
                return before | copy.word(word, y, 0);
            });
        }
        QCOMPARE(cells, copies);
    }
};

TESSERA_SUITE(ShippedPatternsTest)

} // namespace tessera::test

#include "shipped_patterns_test.moc"
