#include "base/files.h"
#include "kinds/automata/formats/grid_suffix.h"
#include "kinds/automata/formats/pattern_reader.h"
#include "kinds/automata/formats/pattern_writer.h"
#include "support/models.h"

#include <QImage>
#include <zlib.h>

namespace tessera::test {

class FormatsTest : public QObject {
    Q_OBJECT

    TemporaryFolder folder_;

    static Pattern parsed(const QByteArray& text) { return readPattern(text.toStdString(), "p"); }

    std::filesystem::path gzipped(const QByteArray& text) const {
        std::filesystem::path path = folder_.path() / "packed";
        const std::unique_ptr<gzFile_s, decltype(&gzclose)> file(gzopen(path.c_str(), "wb"),
                                                                 gzclose);
        if (!file || gzfwrite(text.data(), text.size(), 1, file.get()) != 1) {
            throw Error("cannot compress");
        }
        return path;
    }

private slots:
    void aGliderInEveryFormat_data() {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QPoint>("corner");
        const auto row = [](const char* name, const QByteArray& text, QPoint corner = {}) {
            QTest::newRow(name) << text << corner;
        };
        row("rle", "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n");
        row("plaintext", "!Name: Glider\n.O.\n..O\nOOO\n");
        row("plaintext with stars and an empty row", "!\n\n.*\n..*\n***\n", {0, 1});
        row("bare picture", ".o.\n..o\nooo\n");
        row("life 1.05", "#Life 1.05\n#D A\n#N\n#P -1 -2\n.*\n..*\n#P -1 0\n***\n", {-1, -2});
        row("life 1.05 without a header", "#P 4 5\n.*\n..*\n***\n", {4, 5});
        row("life 1.06", "#Life 1.06\n0 -1\n1 0\n -1 1\n0 1\n1 1\n", {-1, -1});
        row("life 1.06 without a header", "1 0\n2 1\n0 2\n1 2\n2 2\n");
        row("macrocell", "[M2] (any)\n#R B3/S23\n.*$..*$***$\n4 0 0 0 1\n", {0, 1});
        row("macrocell of one leaf", "[M2]\n.*$..*$***$\n", {-4, -3});
        row("macrocell of states", "[M2]\n1 0 1 0 0\n1 0 0 1 0\n1 1 1 0 0\n1 1 0 0 0\n2 1 2 3 4\n",
            {-2, -1});
        row("mcell", "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#L .A$..A\n#L $3A\n");
        row("mcell on a board", "#MCell 4.20\n#BOARD 10x10\n#WRAP 1\n#L .A$..A$3A\n", {-1, -1});
        row("apgcode", "xq4_456\n");
    }
    void aGliderInEveryFormat() {
        QFETCH(const QByteArray, text);
        QFETCH(const QPoint, corner);
        const auto replaced = [&](const char* from, const char* to) {
            return QByteArray(text).replace(from, to);
        };
        for (const QByteArray& saved :
             {text, "\xEF\xBB\xBF" + text, replaced("\n", "\r\n"), replaced("\n", "\r"),
              "\n\n" + text + "\n\n", text.trimmed(), text.toUpper(), replaced(" ", "\xC2\xA0"),
              replaced("\n", " \n")}) {
            const Pattern pattern = parsed(saved);
            QVERIFY2(pattern.cells.dense == drawn(".o./..o/ooo", {corner.x(), corner.y()}),
                     saved.data());
            QCOMPARE(pattern.rule->name, "B3/S23");
        }
        QCOMPARE(readPattern(Source::ofFile(gzipped(text))).cells.dense, parsed(text).cells.dense);
    }

    void apgcodesSkipColumnsAndStartStrips() {
        const Pattern pattern = parsed("xp2_1w1x1y11z02/b36s23");
        QCOMPARE(pattern.cells.population(), 5);
        for (const Point cell :
             {Point{0, 0}, Point{3, 0}, Point{7, 0}, Point{13, 0}, Point{1, 6}}) {
            QCOMPARE(pattern.cells.dense.get(cell), 1);
        }
        QCOMPARE(pattern.rule->name, "B36/S23");
    }

    void aSmallPatternInAVastMacrocell() {
        QByteArray text = "[M2]\n*$\n";
        for (int level = 4; level < 100; ++level) {
            text += QString("%1 %2 0 0 0\n").arg(level).arg(level - 3).toUtf8();
        }
        QCOMPARE(parsed(text + "100 0 0 0 97").cells.dense, drawn("o", {0, 1}));
        const BigRegion corner = parsed(text).cells.reach();
        QCOMPARE(corner.first.x, BigCount(mpz_class(-1) << 98));
        QCOMPARE(corner.width(), 1);
    }

    void aMacrocellIsNotExpanded() {
        QByteArray text = "[M2]\n*$\n";
        for (int level = 4; level <= 41; ++level) {
            text += QString("%1 %2 %2 %2 %2\n").arg(level).arg(level - 3).toUtf8();
        }
        QCOMPARE(parsed(text).cells.population(), BigCount(mpz_class(1) << 76));
        QCOMPARE(parsed("#Life 1.06\n0 0\n99999999999 99999999999").cells.reach().height(),
                 100'000'000'000);
    }

    void errors_data() {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("message");
        const auto row = [](const QByteArray& text, const char* message) {
            QTest::newRow(message) << text << message;
        };

        row("[M2]\n*$\n4 0 2 0 0", "p:3:5: node 2 has not been defined yet");
        row("[M2]\n*$\n4 0 3 0 0\n4 1 0 0 0\n5 2 3 0 0", "p:3:5: node 3 has not been defined yet");
        row("[M2]\n*$\n5 0 1 0 0", "p:3:5: node 1 is not of level 4");
        row("[M2]\n.........*$", "p:2:9: expected a leaf");
        row("[M2]\n1 0 5 0 0", "state 5, but B3/S23 has only 2");
        row("[M2]\n#R Nonesuch\n*$", "p:2:4: rule \"Nonesuch\"");
        row("#Life 1.06\n0 0\n5", "p:3:1: y \"\" must be");
        row("!a\n.O.\n.?.", "p:3:2: unexpected \"?\"");
        row("Dear reader,", "no known kind of pattern");
        row("#MCell\n#L A?", "p:2:5: unexpected");
        row("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "holds no cells");
        row("xq4_15y", "expected a letter or a digit");
        row("PK\x03\x04", "zip archive");
        row(QByteArray("o\0o", 3), "p:1:2: there is a zero byte");
        row("\x89PNG\r\n\x1A\n", "cut short");
    }
    void errors() {
        QFETCH(const QByteArray, text);
        QFETCH(const QString, message);
        TESSERA_CONTAINS(errorOf([&] { parsed(text); }), message);
    }

    void gzipThatIsDamagedOrABombIsRefused() {
        const std::filesystem::path bomb = gzipped("x = 1, y = 1\n" + QByteArray(20 << 20, 'b'));
        TESSERA_CONTAINS(errorOf([&] { readPattern(Source::ofFile(bomb)); }),
                         "past the limit of 200 times");
        const std::filesystem::path cut = gzipped("x = 3, y = 3\nbo$2bo$3o!");
        resize_file(cut, file_size(cut) - 12);
        TESSERA_CONTAINS(errorOf([&] { readPattern(Source::ofFile(cut)); }),
                         "damaged or cut short");
    }

    void anyPngIsABitmap() {
        QImage image(3, 2, QImage::Format_ARGB32);
        image.fill(Qt::white);
        image.setPixelColor(0, 0, Qt::black);
        image.setPixelColor(2, 1, Qt::yellow);
        const QString path = (folder_.path() / "image").c_str();
        for (const QImage::Format format : {QImage::Format_RGB32, QImage::Format_Indexed8,
                                            QImage::Format_Grayscale8, QImage::Format_RGBA64}) {
            QVERIFY(image.convertToFormat(format).save(path, "PNG"));
            QCOMPARE(readPattern(Source::ofFile(path.toStdString())).cells.dense, drawn("o../..o"));
        }
        image.setPixelColor(1, 0, Qt::transparent);
        QVERIFY(image.save(path, "PNG"));
        QCOMPARE(readPattern(Source::ofFile(path.toStdString())).cells.dense, drawn("o../..o"));
    }

    void everythingSurvivesARoundTrip() {
        Dice dice(1);
        const std::vector<std::string> comments{"#N Soup", "#O Nobody", "#C [[ ZOOM 4 ]] é", "#C",
                                                "#C x = 3"};
        const RuleSearch own{.attached = randomTable(dice, "Own", 2, "vonNeumann", "none")};
        for (const PatternFormat& format : patternFormats()) {
            const std::filesystem::path path =
                folder_.path() / ("saved" + std::string(format.extension));
            for (const char* text :
                 {"Life", "B36/S23:K70*+1,30", "/2/256:T200,0", "LifeHistory:S40", "Own:T90-4,9"}) {
                const auto [rule, grid] = parseRuleOnGrid(text, own);
                const Automaton model(
                    rule, grid.value_or(Grid{Region::at({-3000, 70}, {2500, 9}), Edges::Open}));
                const auto simulation = model.instantiate(kTextbook);
                simulation->setGeneration(Index{1} << 40);
                const auto save = [&] {
                    savePattern(path, sourceOf(model, *simulation->as<GridSimulation>(), comments));
                };
                if (rule->stateCount() > format.mostStates) {
                    TESSERA_CONTAINS(errorOf(save), "holds only 2 states");
                    continue;
                }
                for (const double density : {0.0, 0.003, 0.5, 1.0}) {
                    simulation->as<GridSimulation>()->fill(dice.regionNear(model.grid().extent),
                                                           {density, 1, kStateLimit});
                    save();
                    const Pattern pattern = readPattern(Source::ofFile(path));
                    QCOMPARE(pattern.cells.dense,
                             simulation->as<GridSimulation>()->read(
                                 simulation->as<GridSimulation>()->census().bounds));
                    QCOMPARE(pattern.rule->name, rule->name);
                    QCOMPARE(pattern.rule->definition, rule->definition);
                    QVERIFY(pattern.grid == grid);
                    QCOMPARE(pattern.generation, Index{1} << 40);
                    QCOMPARE(pattern.comments, comments);
                }
            }
        }
    }

    void aCancelledSaveKeepsTheOldFile() {
        const Pattern pattern = parsed("3o!");
        for (const PatternFormat& format : patternFormats()) {
            const TemporaryFolder folder;
            const std::filesystem::path path =
                folder.path() / ("saved" + std::string(format.extension));
            writeFile(path, "old");
            QVERIFY_THROWS_EXCEPTION(
                Cancelled, savePattern(path, sourceOf(pattern), [](double) { return true; }));
            QCOMPARE(readFile(path).value_or(""), "old");
            QCOMPARE(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
        }
    }
};

TESSERA_SUITE(FormatsTest)

} // namespace tessera::test

#include "formats_test.moc"
