#include "base/files.h"
#include "kinds/automata/formats/pattern_writer.h"
#include "model/kind.h"
#include "support/checks.h"

namespace tessera::test {

/// Files that are read a piece at a time give what they do when read whole.
class ScanTest : public QObject {
    Q_OBJECT

    static constexpr Index kRoom = Index{1} << 34;
    TemporaryFolder folder_;

    static void compare(const ModelOptions& options, bool keepsNoCells = true) {
        const Scenario whole = loadScenario(options);
        const Scenario scanned = loadScenario(options, {.roomOnRanks = kRoom});
        QCOMPARE(scanned.bytes() == 0, keepsNoCells);
        QVERIFY(scanned.model->expect<Automaton>().grid() ==
                whole.model->expect<Automaton>().grid());
        QCOMPARE(scanned.warnings, whole.warnings);
        QCOMPARE(scanned.generation, whole.generation);
        QCOMPARE(scanned.start({})->as<GridSimulation>()->census(),
                 whole.start({})->as<GridSimulation>()->census());
    }
    std::string saved(const std::string& name, const ModelOptions& soup) const {
        const Scenario scenario = loadScenario(soup);
        const auto simulation = scenario.start({});
        simulation->as<GridSimulation>()->fill({-70, 3, 80, 5}, {.density = 1});
        simulation->setGeneration(7);
        savePattern(folder_.path() / name, sourceOf(scenario.model->expect<Automaton>(),
                                                    *simulation->as<GridSimulation>(), {}));
        return folder_.path() / name;
    }
    std::string written(std::string_view text) const {
        writeFile(folder_.path() / "text", text);
        return folder_.path() / "text";
    }

private slots:
    void everyFormatOnEveryGrid() {
        for (const PatternFormat& format : patternFormats()) {
            const std::string path = saved("a" + std::string(format.extension),
                                           {.rule = format.mostStates > 2 ? "345/2/4" : "B3/S23",
                                            .size = "5000x77",
                                            .density = 0.02});
            // A Macrocell file stays the tree that it is.
            const bool isScanned = format.extension != ".mc";
            compare({.source = path}, isScanned);
            compare({.source = path, .edges = "open"}, isScanned);
            compare({.source = path, .rule = "HighLife", .size = "5301x99"}, isScanned);
        }
    }

    void aLargeFileArrivesInManyPieces() {
        compare({.source = saved("large.rle", {.size = "4100x4000", .density = 0.03})});
    }

    void aPatternIsCentredOrComesInAnyOrder() {
        compare({.source = written("x = 3, y = 3\nbo$2bo$3o!"), .size = "33x20"});
        compare({.source = written("#Life 1.06\n900 9\n-3 -700\n901 9\n900 9\n")});
        compare({.source = written("x = 0, y = 0\n!")});
    }

    void cellsThatNeedMendingAreReadWhole() {
        compare({.source = written("x = 9, y = 1, rule = B3/S23:T4,4\n9o!")}, false);
        compare({.source = written("#MCell 4.20\n#GAME Life\n#RULE 23/3\n#L .A$2.B$3A")}, false);
    }

    void faultsAreFoundBeforeAnyCellMoves() {
        const auto faultIn = [&](std::string_view text) {
            return errorOf(
                [&] { loadScenario({.source = written(text)}, {.roomOnRanks = kRoom}); });
        };
        TESSERA_CONTAINS(faultIn("[M2]\n1 0 5 0 0\n"), "state 5");
        TESSERA_CONTAINS(faultIn("x = 3, y = 3\nbo$2bo$3?"), "unexpected");
    }
};

TESSERA_SUITE(ScanTest)

} // namespace tessera::test

#include "scan_test.moc"
