#include "base/files.h"
#include "kinds/automata/formats/pattern_reader.h"
#include "kinds/automata/formats/pattern_writer.h"
#include "kinds/automata/quadtree/tree_cells.h"
#include "support/models.h"

namespace tessera::test {

class SnapshotTest : public QObject {
    Q_OBJECT

    /// Each was saved by the first release of its version, and must never be made again.
    static std::string versionOne() {
        return readFile(TESSERA_FIXTURE_FOLDER "/version-1.tessera").value();
    }

    static std::string versionThree() {
        return readFile(TESSERA_FIXTURE_FOLDER "/version-3-plane.tessera").value();
    }

private slots:
    void versionOneOpensWhole() {
        const Pattern pattern = readPattern(versionOne(), "old");
        QCOMPARE(pattern.rule->name, "Cycle");
        QCOMPARE(pattern.rule->states.at(2).name, "Old");
        QVERIFY(pattern.grid == (Grid{Region::centred({150, 9}), Edges::Torus, {3, 0}}));
        QCOMPARE(pattern.generation, 5'000'000'000);
        QCOMPARE(pattern.comments, (std::vector<std::string>{"#N First", "#C é"}));
        QCOMPARE(rleText(Clipping(pattern.cells.dense), Automaton(pattern.rule, {pattern.box})),
                 "#CXRLE Pos=-70,-2 Gen=0\nx = 134, y = 3, rule = Cycle\nA2B130.A2$65.2BA!\n" +
                     pattern.rule->definition);
    }

    /// Two gliders that have flown apart for 2^102 generations.
    void versionThreeOpensWhole() {
        const Pattern pattern = readPattern(versionThree(), "old");
        const BigCount flown(mpz_class(1) << 100);
        QCOMPARE(pattern.generation, flown * 4);
        QCOMPARE(pattern.comments.front(), "#N Parting");
        QCOMPARE(pattern.cells.population(), 10);
        const Region glider = Region::at({}, {3, 3});
        const BigCount back = BigCount(0) - flown;
        QCOMPARE(readCells(*pattern.cells.tree, glider, {back, back}), drawn("ooo/o../.o."));
        QCOMPARE(readCells(*pattern.cells.tree, glider, {flown + 10, flown + 10}),
                 drawn(".o./..o/ooo"));
    }

    void anyDamageIsRefused_data() {
        QTest::addColumn<int>("version");
        QTest::newRow("1") << 1;
        QTest::newRow("3") << 3;
    }
    void anyDamageIsRefused() {
        QFETCH(const int, version);
        const std::string sound = version == 1 ? versionOne() : versionThree();
        const auto refused = [](const std::string& bytes) {
            return errorOf([&] { readPattern(bytes, "p"); }).startsWith("p:");
        };
        for (std::size_t at = 0; at < sound.size(); ++at) {
            QVERIFY2(refused(sound.substr(0, at)), qPrintable(QString::number(at)));
            std::string flipped = sound;
            flipped[at] = static_cast<char>(flipped[at] ^ (1 << at % 8));
            QVERIFY2(refused(flipped), qPrintable(QString::number(at)));
        }
        QVERIFY(refused(sound + '\n'));
    }

    void aLaterVersionIsNamed() {
        std::string later = versionOne();
        later.at(8) = 4;
        TESSERA_CONTAINS(errorOf([&] { readPattern(later, "p"); }), "version 4");
    }

    void aGridOfManyPiecesReadsBack() {
        const Automaton model = automaton("Life", {Region::centred({70001, 1500})});
        const auto simulation = model.instantiate({});
        for (const Index top : {-750, 700}) {
            simulation->as<GridSimulation>()->fill({-35000, top, 35001, top + 50}, {});
        }
        const TemporaryFolder folder;
        savePattern(folder.path() / "a.tessera",
                    sourceOf(model, *simulation->as<GridSimulation>(), {}));
        QCOMPARE(readPattern(Source::ofFile(folder.path() / "a.tessera")).cells.dense,
                 simulation->as<GridSimulation>()->read(model.grid().extent));
    }
};

TESSERA_SUITE(SnapshotTest)

} // namespace tessera::test

#include "snapshot_test.moc"
