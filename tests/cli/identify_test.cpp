#include "base/files.h"
#include "support/checks.h"
#include "support/registry.h"
#include "support/shell.h"

#include <QDir>
#include <QImage>
#include <QJsonArray>

namespace tessera::test {

/// `identify`, and the films and slides of the command line.
class IdentifyTest : public QObject, Shell {
    Q_OBJECT

    QImage frame(const QString& folder, int number) const {
        return QImage(QString("%1/frame-%2.png")
                          .arg(file(folder).c_str())
                          .arg(number, 6, 10, QChar('0')))
            .convertToFormat(QImage::Format_RGB32);
    }
    qsizetype frameCount(const QString& folder) const {
        return QDir(file(folder).c_str()).entryList(QDir::Files).size();
    }

private slots:
    void init() { startAfresh(); }

    /// The codes are Catagolue's, and the heats LifeWiki's.
    void knownObjectsAreNamed_data() {
        QTest::addColumn<QString>("kind");
        QTest::addColumn<int>("period");
        QTest::addColumn<QString>("apgcode");
        QTest::addColumn<double>("heat");
        QTest::addColumn<QString>("speed");
        QTest::newRow("eater") << "still life" << 1 << "xs7_178c" << 0.0 << "";
        QTest::newRow("beacon") << "oscillator" << 2 << "xp2_318c" << 2.0 << "";
        QTest::newRow("pentadecathlon") << "oscillator" << 15 << "xp15_4r4z4r4" << 22.4 << "";
        QTest::newRow("koks-galaxy")
            << "oscillator" << 8 << "xp8_4b23021eaz57840c4d2" << 39.0 << "";
        QTest::newRow("glider") << "spaceship" << 4 << "xq4_153" << 4.0 << "c/4 diagonal";
        QTest::newRow("lightweight-spaceship")
            << "spaceship" << 4 << "xq4_6frc" << 11.0 << "c/2 orthogonal";
        QTest::newRow("ten-cell-growth")
            << "linear growth" << 144 << "yl144_1_16_afb5f3db909e60548f086e22ee3353ac" << 0.0 << "";
        QTest::newRow("r-pentomino") << "scattering" << 0 << "" << 0.0 << "";
        QTest::newRow("diehard") << "empty" << 0 << "" << 0.0 << "";
    }
    void knownObjectsAreNamed() {
        const QJsonObject json = cli(QString("identify --json ") + QTest::currentDataTag()).json();
        QTEST(json["kind"].toString(), "kind");
        QTEST(json["period"].toInt(), "period");
        QTEST(json["apgcode"].toString(), "apgcode");
        QTEST(json["heat"].toDouble(), "heat");
        QTEST(json["speed"].toString(), "speed");
    }

    void codesWithGapsAndBandsComeBack() {
        for (const QString code :
             {"xs8_33y033", "xs8_33yzy133", "xs8_33zz33", "xq7_3nw17862z6952"}) {
            const QString found = cli("identify --json " + code).json()["apgcode"].toString();
            QVERIFY2(!found.isEmpty() &&
                         std::pair(found.size(), found) <= std::pair(code.size(), code),
                     qPrintable(found));
            QCOMPARE(cli("identify --json " + found).json()["apgcode"], found);
        }
        QCOMPARE(cli("identify --json xq7_3nw17862z6952").json()["apgcode"], "xq7_3nw17862z6952");
        writeFile(file("far.rle"), "2o9997b2o$2o9997b2o!");
        QCOMPARE(cli("identify --json far.rle").json()["apgcode"], "ov_s8");
    }

    void otherRulesAndLateStarts() {
        const QJsonObject bomber = cli("identify highlife-bomber --json").json();
        QCOMPARE(bomber["displacement"], (QJsonArray{-8, -8}));
        QCOMPARE(bomber["speed"], "c/6 diagonal");
        QCOMPARE(cli("identify r-pentomino --json").json()["settles_after"], 1103);
        QCOMPARE(cli("identify glider --rule LifeHistory --json").json()["apgcode"], "xq4_153");
        TESSERA_CONTAINS(cli("identify acorn --steps 50").out,
                         "nothing repeated in 50 generations");
        const Outcome model = cli("identify heat");
        TESSERA_CONTAINS(model.errors, "only a pattern has a period");
        QCOMPARE(model.status, 2);
    }

    void onePeriodLoopsWithItsTrails() {
        const QString look = " --theme blues --grid-lines --record-size 200x200";
        QCOMPARE(cli("run copperhead --one-period --record lap" + look).status, 0);
        QCOMPARE(frameCount("lap"), 10);
        QVERIFY(frame("lap", 0) != frame("lap", 5));
        // A lap on, the ship gives the same film.
        QCOMPARE(cli("run copperhead --steps 10 --out later.rle").status, 0);
        QCOMPARE(cli("run later.rle --one-period --record next" + look).status, 0);
        QCOMPARE(frame("next", 0), frame("lap", 0));
        QCOMPARE(cli("run pulsar --one-period --every 2 --record odd").status, 0);
        QCOMPARE(frameCount("odd"), 3);
        TESSERA_CONTAINS(cli("run r-pentomino --one-period --record no").errors, "does not repeat");
    }

    void theCameraFollowsAndGlides() {
        QCOMPARE(cli("run glider --follow ship --steps 4000 --every 1000 --record ride").status, 0);
        QCOMPARE(frame("ride", 4), frame("ride", 0));
        QCOMPARE(cli("run acorn --follow fit --steps 600 --every 300 --theme mono --record-size "
                     "64x48 --record fit")
                     .status,
                 0);
        for (int x = 0; x < 64; ++x) {
            QCOMPARE(frame("fit", 2).pixel(x, 0), qRgb(0, 0, 0));
        }
        QCOMPARE(cli("run block --steps 2 --hold 5 --theme mono --record-size 40x40 --record zoom "
                     "--keyframe 0:-2,-2,4x4 --keyframe 2:-10,-10,20x20")
                     .status,
                 0);
        std::vector<int> widths;
        for (int number = 0; number < frameCount("zoom"); ++number) {
            const QImage picture = frame("zoom", number);
            const auto* row = reinterpret_cast<const QRgb*>(picture.constScanLine(20));
            widths.push_back(static_cast<int>(std::count(row, row + 40, qRgb(255, 255, 255))));
        }
        QCOMPARE(widths.size(), 15);
        QVERIFY(std::ranges::is_sorted(widths, std::greater()) && widths[0] == 20 &&
                widths[3] < 20 && widths[10] == 4);
        TESSERA_CONTAINS(cli("run block --follow ship --record no").errors, "no spaceship");
    }

    void benchPlotsTheWindowsCharts() {
        QCOMPARE(cli("bench --size 256 --backends serial,openmp --threads 1,2 --repeats 2 --plot "
                     "sweep.csv")
                     .status,
                 0);
        const QString table = readFile(file("sweep.csv")).value_or("").c_str();
        for (const char* part :
             {R"("Speed-up","Ideal",2,2)", "% serial", "\"Efficiency\"", R"(limit","Serial)"}) {
            TESSERA_CONTAINS(table, part);
        }
        QCOMPARE(cli("bench --size 64 --plot sweep.jpg").status, 2);
    }
};

TESSERA_SUITE(IdentifyTest)

} // namespace tessera::test

#include "identify_test.moc"
