#include "kinds/automata/formats/grid_suffix.h"
#include "kinds/automata/formats/pattern_reader.h"
#include "kinds/automata/formats/pattern_writer.h"
#include "support/checks.h"
#include "support/models.h"

namespace tessera::test {

class RleTest : public QObject {
    Q_OBJECT

    static Pattern read(const QByteArray& text) { return readPattern(text.toStdString(), "p.rle"); }

private slots:
    void spellingsOfAGlider_data() {
        QTest::addColumn<QByteArray>("text");
        const auto row = [](const char* name, const QByteArray& text) {
            QTest::newRow(name) << text;
        };
        row("clean", "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n");
        row("byte order mark", "\xEF\xBB\xBFx = 3, y = 3\nbo$2bo$3o!");
        row("CRLF", "#C a\r\nx = 3, y = 3, rule = B3/S23\r\nbo$2bo$\r\n3o!\r\n");
        row("CR", "#C a\rx = 3, y = 3\rbo$2bo$3o!\r");
        row("blank lines", "\n\n  x = 3, y = 3\n\nbo$\n\n2bo$3o!");
        row("capitals", "X = 3, Y = 3, RULE = b3/s23\nbo$2bo$3o!");
        row("no blanks", "x=3,y=3,rule=23/3,\nbo$2bo$3o!");
        row("no header", "bo$2bo$3o!");
        row("no end", "x = 3, y = 3\nbo$2bo$3o");
        row("wrong size", "x = 1, y = 1\nbo$2bo$3o!");
        row("multi-state letters", "x = 3, y = 3\n.A$2.A$3A!");
        row("x and y", "x = 3, y = 3\nbx$2by$3o!");
        row("break after a count", "x = 3, y = 3\nbo$2 \nbo$3\no!");
        row("zeros", "x = 3, y = 3\n0bo$02bo$3o!");
        row("blanks between items", "x = 3, y = 3\nb o $ 2b o\t$ 3o !");
        row("comment in the body", "x = 3, y = 3\nbo$\n#C 9o\n2bo$3o!");
        row("text after the end", "x = 3, y = 3\nbo$2bo$3o! 9o\n#r B2/S\nooo");
        row("offset comment", "#P 5 7\nx = 3, y = 3\nbo$2bo$3o!");
        row("all in capitals", "X = 3, Y = 3\nBO$2BO$3O!");
        row("from a forum", "Code: Select all\n\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\nTop");
        row("from a chat", "```rle\nx = 3, y = 3\nbo$2bo$3o!\n```");
        row("lines joined", "x = 3, y = 3, rule = B3/S23 bo$2b o$3o!");
        row("lines joined with no rule", "x = 3, y = 3 bo$2bo$3o!");
        row("long line", "x = 3, y = 3\nbo$" + QByteArray(30000, ' ') + "2bo$3o! more");
    }
    void spellingsOfAGlider() {
        QFETCH(const QByteArray, text);
        const Pattern pattern = read(text);
        QCOMPARE(pattern.cells.dense, drawn(".o./..o/ooo"));
        QCOMPARE(pattern.rule->name, "B3/S23");
        QVERIFY(!pattern.grid);
    }

    void errors_data() {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("message");
        const auto row = [](const QByteArray& text, const char* message) {
            QTest::newRow(message) << text << message;
        };
        row("", "p.rle: there is no pattern");
        row("x = 3, y = 3\r\nbo$\r\n2b?", "p.rle:3:3: unexpected \"?\"");
        row("x = 3, y = 3\n3 o!", "p.rle:2:2: a count must be followed");
        row("x = 3, y = 3\nbO!", "p.rle:2:2: there are cells in state 15");
        row("x = 3, y = 3\npA!", "p.rle:2:1: there are cells in state 25");
        row("x = 3, y = 3\nbo$2", "the file ends after a count");
        row("x = 3, y = -3\no!", "p.rle:1:12: y \"-3\" must be");
        row("x = 3, z = 3\no!", "p.rle:1:8: expected a header");
        row("x = 3, y = 3, rule = B9/S\no!", "p.rle:1:22: rule \"B9/S\"");
        row("x = 1, y = 1, rule = B3/S23:K8*,8*\no!", "one twisted side");
        row("x = 1, y = 1, rule = B3/S23:T8+1,8+1\no!", "only one side");
        row("x = 1, y = 1, rule = B3/S23:C0,8\no!", "an endless side");
        row("#CXRLE Pos=1\no!", "p.rle:1:12: expected a position");
        row("#CXRLE Pos=0,0 Gen=-1\no!", "p.rle:1:20: the generation must");
        row("x = 1, y = 1\n1000000000000000000o!", "limit of 2^48");
        row("\xFF\xFEx", "UTF-16");
    }
    void errors() {
        QFETCH(const QByteArray, text);
        QFETCH(const QString, message);
        TESSERA_CONTAINS(errorOf([&] { read(text); }), message);
    }

    void cellsFarApartTakeLittleMemory() {
        const Pattern pattern =
            readPattern("x = 1, y = 1\no9999999$99999999bo!", "p.rle", {.availableBytes = 1 << 20});
        QCOMPARE(pattern.cells.population(), 2);
        QVERIFY(pattern.cells.reach() == BigRegion::of({0, 0, 100'000'000, 10'000'000}));
    }

    void unreadableFilesAreNamed() {
        TESSERA_CONTAINS(errorOf([] { readPattern(Source::ofFile("/no/such.rle")); }),
                         "/no/such.rle: No such file");
        TESSERA_CONTAINS(errorOf([] { readPattern(Source::ofFile("/")); }), "Is a directory");
    }

    void placesCellsAsGollyDoes() {
        QCOMPARE(read("x = 3, y = 1, rule = B3/S23:T10,8\n3o!").cells.dense, drawn("ooo", {-1, 0}));
        QCOMPARE(read("x = 0, y = 0, rule = B3/S23:p10,8\n3o!").cells.dense,
                 drawn("ooo", {-5, -4}));
        QCOMPARE(read("#CXRLE Gen=7 Pos=-70,9\n3o!").cells.dense, drawn("ooo", {-70, 9}));
        QCOMPARE(read("#CXRLE Gen=7 Pos=-70,9\n3o!").generation, 7);
        QCOMPARE(read("#C first\n#CXRLE Pos=-70,9\n3o!").cells.dense, drawn("ooo"));
        QCOMPARE(read("x = 9, y = 9\n$bo!").box, (Region{0, 0, 9, 9}));
    }

    void warnsOfCellsOutsideTheGrid() {
        const Pattern pattern = read("x = 6, y = 1, rule = B3/S23:P4\n6o!");
        QCOMPARE(pattern.cells.dense, drawn("oooo", {-2, -2}));
        TESSERA_CONTAINS(pattern.warnings.at(0).c_str(), "left out 2");
    }

    void warnsOfAFileThatWasCutShort() {
        QVERIFY(read("x = 3, y = 3\nbo$2bo$3o").warnings.empty());
        TESSERA_CONTAINS(read("x = 3, y = 3\nbo$2b").warnings.at(0).c_str(), "cut short");
    }

    void theHeadersRuleWins() {
        QCOMPARE(read("#r 23/36\nx = 1, y = 1\no!").rule->name, "B36/S23");
        QCOMPARE(read("#r 23/36\nx = 1, y = 1, rule = B2/S\no!").rule->name, "B2/S");
        QCOMPARE(read("x = 1, y = 1, rule = B2/S\n#r 23/36\no!").rule->name, "B2/S");
    }

    void writesGollysForm() {
        QCOMPARE(rleText(Clipping(drawn(".o../..../ooo./....", {-3, 2})),
                         automaton("Life", {{0, 0, 1, 1}})),
                 "#CXRLE Pos=-3,2 Gen=0\nx = 4, y = 4, rule = B3/S23\nbo2$3o!\n");
    }

    void highStatesHaveAPrefix() {
        const Pattern pattern = read("x = 4, y = 1, rule = /2/256\nX2pAyO!");
        QCOMPARE(pattern.cells.dense.get({0, 0}), 24);
        QCOMPARE(pattern.cells.dense.get({2, 0}), 25);
        QCOMPARE(pattern.cells.dense.get({3, 0}), 255);
        TESSERA_CONTAINS(
            rleText(Clipping(pattern.cells.dense), Automaton(pattern.rule, {pattern.box})).c_str(),
            "\nX2pAyO!");
    }

    void aRuleFileMayFollowTheCells() {
        const QByteArray text = "x = 1, y = 1, rule = Own\nB!\n";
        QCOMPARE(read(text + "@RULE Own\n@TABLE\nn_states:3\nneighborhood:Moore\nsymmetries:none\n")
                     .rule->stateCount(),
                 3);
        TESSERA_CONTAINS(errorOf([&] { read(text); }), "p.rle:1:22: rule \"Own\"");
        QCOMPARE(readPattern(text.toStdString(), "", {.needsRule = false}).cells.dense.get({}), 2);
    }

    void gridSuffixesAreSpelledBack() {
        for (const std::string& suffix : gridSuffixes({10, 8})) {
            QCOMPARE(gridSuffix(gridInRule(suffix).value()), suffix);
        }
        QCOMPARE(gridSuffix(gridInRule(":k9*+5,8").value()), ":K9*,8");
        QCOMPARE(gridSuffix(parseRuleOnGrid("Bosco:T0,3").grid.value()), ":T10,10");
        QVERIFY(!gridInRule("Life:T0,0"));
    }
};

TESSERA_SUITE(RleTest)

} // namespace tessera::test

#include "rle_test.moc"
