#include "base/files.h"
#include "base/text.h"
#include "desk.h"
#include "desktop/widgets/chart_view.h"
#include "desktop/widgets/controls.h"
#include "device/gpu.h"
#include "study/benchmark.h"

#include <QComboBox>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>
#include <QTreeWidget>

namespace tessera::test {

class RunningTest : public Desk {
    Q_OBJECT

    void goTo(const QString& text) {
        inDialog("Ctrl+G", [&](QDialog&) { retype(find<QLineEdit>("generation"), text + '\r'); });
    }
    void playUntil(const std::function<bool()>& condition) {
        press("Return");
        waitFor(condition);
        press("Return");
        settle();
    }
    /// Its class has no meta-object of its own.
    const Chart& chart(const QString& name) const {
        return dynamic_cast<ChartView&>(find<QWidget>(name)).chart();
    }

private slots:
    void stepBackResetAndGoTo() {
        launch({.source = "glider"});
        const Bitmap start = liveCells();
        for (const char* key : {"Tab", "Space", "Space", "Space", "Backspace"}) {
            press(key);
        }
        QCOMPARE(liveCells(), start.moved({3, 3}));
        QTRY_COMPARE(textOf("generation-text"), "Generation 12");
        goTo("1,000");
        QCOMPARE(liveCells(), start.moved({250, 250}));
        goTo("-600");
        QCOMPARE(liveCells(), start.moved({100, 100}));
        press("Ctrl+R");
        QCOMPARE(liveCells(), start);
    }

    void aLongJourneyShowsProgressAndIsCancelled() {
        launchEmpty();
        goTo("1000000000000000");
        waitFor([&] { return find<QWidget>("task-progress").isVisible(); });
        clickButton(window(), "Cancel");
        settle();
        QVERIFY(status().generation > 0);
        press("Ctrl+Z");
        settle();
        QCOMPARE(status().generation, 0);
    }

    void switchingBackendsWhilePlayingKeepsEveryCell() {
        const ModelOptions soup{.size = "301x199"};
        launch(soup);
        waitFor([&] { return !find<QAction>("cuda").toolTip().contains("looking"); });
        clickAction("play");
        for (const Backend backend : availableBackends()) {
            clickAction(nameOf(backend).data());
            waitFor([&] { return status().execution.backend == backend; });
            const BigCount since = status().generation;
            waitFor([&] { return status().generation > since + 8; });
        }
        clickAction("play");
        const Bitmap actual = cells();
        const auto expected = loadScenario(soup).start({});
        expected->advance(status().generation.clamped());
        QCOMPARE(actual, expected->as<GridSimulation>()->read(actual.region()));

        TESSERA_CONTAINS(textOf("readout"), "/step");
        QTRY_COMPARE(find<QTreeWidget>("medians").topLevelItemCount(),
                     std::ssize(availableBackends()));
        QVERIFY(chart("speed-plot").marks.size() >= availableBackends().size() - 1);
        QCOMPARE(chart("split").bars.size(), 5U);
        QTRY_COMPARE(chart("population-plot").series.at(0).samples.back().x,
                     status().generation.nearestDouble());
        QTRY_COMPARE(chart("population-plot").series.at(0).samples.back().y,
                     static_cast<double>(actual.population()));
    }

    void speedUpsComeOnlyFromTheSameSteps() {
        launch({.size = "300"}, Backend::Reference);
        const auto& table = find<QTreeWidget>("medians");
        const auto speedUpOf = [&](const QString& backend) {
            const auto rows = table.findItems(backend, Qt::MatchStartsWith);
            return rows.isEmpty() ? QString() : rows.first()->text(3);
        };
        playUntil([&] { return speedUpOf("Reference") == "-"; });
        clickAction("openmp");
        waitFor([&] { return textOf("sprint").startsWith("Each made"); });
        TESSERA_CONTAINS(textOf("sprint"), qt(formatCount(status().generation)));
        QCOMPARE(speedUpOf("Serial"), "1.0x");
        TESSERA_CONTAINS(speedUpOf("OpenMP"), "x");
        QCOMPARE(speedUpOf("Reference"), "other work");
        choose("baseline", "over Reference");
        waitFor([&] { return speedUpOf("Reference") == "1.0x"; });
        QVERIFY(speedUpOf("Serial") != "1.0x");
    }

    void aSweepThatFailsSaysSo() {
        launch({.source = "matrix-product"});
        inDialog("Ctrl+Shift+B", [&](QDialog& dialog) {
            retype(find<QLineEdit>("sizes"), "256x128");
            clickButton(dialog, "Run");
            waitFor([&] { return textOf("verdict").contains("one number"); });
            QCOMPARE(find<QPushButton>("run").text(), "&Run");
            clickButton(dialog, "Close");
        });
    }

    void withoutAGpuItSaysWhy() {
        if (gpu().available()) {
            QSKIP("there is a GPU");
        }
        launch({.size = "50"}, Backend::Cuda);
        TESSERA_CONTAINS(textOf("message"), "instead of cuda: CUDA is unavailable");
        QTRY_VERIFY(textOf("path-text").contains("no CUDA: "));
        QVERIFY(!find<QAction>("cuda").isEnabled());
        TESSERA_CONTAINS(find<QAction>("cuda").toolTip(), gpu().problem.c_str());
    }

    void threadsChangeLiveAndANewWorkloadResetsTheTable() {
        launch({.size = "200"}, Backend::OpenMp);
        const auto& table = find<QTreeWidget>("medians");
        playUntil([&] { return table.topLevelItemCount() == 1; });
        retype(find<QSpinBox>("threads"), "37\r");
        auto& schedule = find<QComboBox>("schedule");
        QTest::mouseClick(&schedule, Qt::LeftButton);
        QTest::keyClick(schedule.view(), Qt::Key_Up);
        QTest::keyClick(schedule.view(), Qt::Key_Return);
        QTRY_VERIFY(!schedule.view()->isVisible());
        playUntil([&] { return table.topLevelItemCount() == 2; });
        QCOMPARE(status().execution.threads, 37);
        QCOMPARE(status().execution.schedule, Schedule::Static);
        press("+");
        playUntil([&] { return table.topLevelItemCount() == 1; });
    }

    void theRuleAndGridChangeUnderThePattern() {
        launch({.source = "pulsar", .size = "40"});
        const Bitmap pulsar = liveCells();
        inDialog("Ctrl+U", [&](QDialog& dialog) {
            retype(find<QComboBox>("rule"), "B9/S");
            clickButton(dialog, "Change");
            QTRY_VERIFY(textOf("note").contains("only 8 neighbours"));
            retype(find<QComboBox>("rule"), "HighLife");
            retype(find<QComboBox>("size"), "99x77");
            QTest::keyClick(&find<QComboBox>("edges"), Qt::Key_Up);
            clickButton(dialog, "Change");
        });
        QTRY_COMPARE(textOf("model-text"), "B36/S23  99x77 torus");
        QCOMPARE(liveCells(), pulsar);
        press("Ctrl+Z");
        QTRY_COMPARE(textOf("model-text"), "B3/S23  40x40 plane");
    }

    void compareBackendsChartsAgreesAndExports() {
        launch({.size = "200"});
        const Bitmap before = cells();
        inDialog("Ctrl+B", [&](QDialog& dialog) {
            waitFor([&] { return find<QPushButton>("export-csv").isEnabled(); });
            TESSERA_CONTAINS(textOf("verdict"), "The checksums agree");
            QCOMPARE(chart("chart-0").bars.size(), availableBackends().size());
            inDialog([&] { clickButton(dialog, "Export CSV…"); }, choosingFile(pathOf("table")));
            inDialog([&] { clickButton(dialog, "Export Charts…"); }, choosingFile(pathOf("chart")));
            clickButton(dialog, "Close");
        });
        TESSERA_CONTAINS(readFile(pathOf("table.csv").toStdString()).value_or("").c_str(),
                         "\n200,200,serial,1,");
        QCOMPARE(QImage(pathOf("chart.png")).size(), QSize(1920, 1080));
        QCOMPARE(cells(), before);
    }

    void aSweepDrawsCurvesAndCanBeStopped() {
        launchEmpty();
        inDialog("Ctrl+Shift+B", [&](QDialog& dialog) {
            retype(find<QLineEdit>("sizes"), "128, 64 x 32");
            retype(find<QLineEdit>("thread-counts"), "1 2");
            clickButton(dialog, "Run");
            waitFor([&] { return find<QPushButton>("export-csv").isEnabled(); });
            QCOMPARE(chart("chart-0").series.size(), availableBackends().size());
            QCOMPARE(chart("chart-1").bars.front().label, "Reference");
            const Chart& speedUp = chart("chart-2");
            QCOMPARE(speedUp.series.at(1).samples.size(), 2);
            TESSERA_CONTAINS(speedUp.series.at(1).name.c_str(), "% serial");
            QCOMPARE(speedUp.series.back().name, "Ideal");
            QCOMPARE(chart("chart-3").series.at(1).samples.back().y,
                     speedUp.series.at(1).samples.back().y / 2);

            retype(find<QLineEdit>("sizes"), "20000");
            clickButton(dialog, "Run");
            clickButton(dialog, "Stop");
            waitFor([&] { return textOf("verdict").startsWith("Cancelled"); });
            clickButton(dialog, "Close");
        });
    }
};

TESSERA_SUITE(RunningTest)

} // namespace tessera::test

#include "running_test.moc"
