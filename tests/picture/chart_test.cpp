#include "base/files.h"
#include "picture/charts/chart_files.h"
#include "picture/charts/scale.h"
#include "pictures.h"
#include "study/benchmark_charts.h"
#include "support/checks.h"
#include "support/registry.h"

#include <set>

namespace tessera::test {

class ChartTest : public QObject {
    Q_OBJECT

    static QStringList labelsFor(const Chart::Axis& axis, double least, double most, int room = 4) {
        Scale scale(axis);
        scale.include(least);
        scale.include(most);
        scale.round(room);
        QStringList labels;
        for (const Scale::Tick& tick : scale.ticks(room)) {
            labels << tick.label.c_str();
        }
        return labels;
    }

private slots:
    void ticksAreRoundAndReadable() {
        using enum Chart::Axis::Unit;
        QCOMPARE(labelsFor({.unit = Count}, 62'010, 62'024).join('|'),
                 "62,010|62,015|62,020|62,025");
        QCOMPARE(labelsFor({.unit = Count}, 0, 3e6).join('|'), "0|1 M|2 M|3 M");
        QCOMPARE(labelsFor({.unit = Share}, 0, 1, 2).join('|'), "0%|50%|100%");
        QCOMPARE(labelsFor({.unit = Seconds, .logarithmic = true}, 2e-6, 5e-4).join('|'),
                 "1 µs|10 µs|100 µs|1 ms");
        QCOMPARE(labelsFor({}, 0, 0).join('|'), "0|0.5");
    }

    void noTwoTicksReadAlike() {
        Dice dice(1);
        for (int trial = 0; trial < 3000; ++trial) {
            const double least = static_cast<double>(dice.between(-999, 999)) *
                                 std::pow(10.0, dice.between(-20, 25));
            const double span = std::abs(least) * static_cast<double>(dice.between(0, 9)) *
                                std::pow(10.0, dice.between(-9, 2));
            QStringList labels =
                labelsFor({.unit = static_cast<Chart::Axis::Unit>(dice.between(1, 3))}, least,
                          least + span, static_cast<int>(dice.between(2, 8)));
            const QString all = labels.join('|');
            QVERIFY2(labels.size() > 1 && labels.removeDuplicates() == 0, qPrintable(all));
        }
    }

    void theSerialShareIsAmdahls() {
        std::vector<Chart::Sample> speedUps;
        for (const double workers : {1, 2, 4, 16}) {
            speedUps.push_back({workers, workers / (1 + 0.07 * (workers - 1))});
        }
        QCOMPARE(serialShareOf(speedUps), 0.07);
    }

    void everyFormatIsWrittenAndTextStaysText() {
        const TemporaryFolder folder;
        constexpr Colour kRed{255, 0, 0};
        const std::vector<Chart> charts{
            {.title = "=A \"b\", \xFF", .series = {{"<c>", kRed, {}, {{0, 1}, {2, 3, 0.5}}}}}};
        const auto saved = [&](const char* name) {
            saveCharts(folder.path() / name, charts);
            return readFile(folder.path() / name).value_or("");
        };
        QVERIFY(saved("a.csv").ends_with("\n\"'=A \"\"b\"\", \xFF\",\"<c>\",2,3,0.5\n"));
        QVERIFY(saved("a.PDF").starts_with("%PDF"));
        TESSERA_CONTAINS(saved("a.svg").c_str(), "<svg");
        saved("a.png");
        const Pixels slide = readPng(folder.path() / "a.png");
        QCOMPARE(slide.size, (Size{1920, 1080}));
        QVERIFY(std::ranges::count(slide.colours, kRed) > 2000);
        TESSERA_CONTAINS(errorOf([&] { saved("a.jpg"); }), ".png, .svg, .pdf or .csv");
    }
};

TESSERA_SUITE(ChartTest)

} // namespace tessera::test

#include "chart_test.moc"
