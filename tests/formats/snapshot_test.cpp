#include "base/files.h"
#include "kinds/automata/formats/pattern_reader.h"
#include "kinds/automata/formats/pattern_writer.h"
#include "support/models.h"

namespace tessera::test {

class SnapshotTest : public QObject {
    Q_OBJECT

    /// Saved by the first release of the format. It must never be made again.
    static std::string versionOne() {
        return readFile(TESSERA_FIXTURE_FOLDER "/version-1.tessera").value();
    }

private slots:
    void versionOneOpensWhole() {
        const Pattern pattern = readPattern(versionOne(), "old");
        QCOMPARE(pattern.rule->name, "Cycle");
        QCOMPARE(pattern.rule->states.at(2).name, "Old");
        QVERIFY(pattern.grid == (Grid{Region::centred({150, 9}), Edges::Torus, {3, 0}}));
        QCOMPARE(pattern.generation, 5'000'000'000);
        QCOMPARE(pattern.comments, (std::vector<std::string>{"#N First", "#C é"}));
        QCOMPARE(rleText(pattern.cells, Automaton(pattern.rule, {pattern.box})),
                 "#CXRLE Pos=-70,-2 Gen=0\nx = 134, y = 3, rule = Cycle\nA2B130.A2$65.2BA!\n" +
                     pattern.rule->definition);
    }

    void anyDamageIsRefused() {
        const std::string sound = versionOne();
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
        later.at(8) = 3;
        TESSERA_CONTAINS(errorOf([&] { readPattern(later, "p"); }), "version 3");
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
        QCOMPARE(readPattern(Source::ofFile(folder.path() / "a.tessera")).cells,
                 simulation->as<GridSimulation>()->read(model.grid().extent));
    }
};

TESSERA_SUITE(SnapshotTest)

} // namespace tessera::test

#include "snapshot_test.moc"
