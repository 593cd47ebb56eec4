#include "base/files.h"
#include "desk.h"
#include "desktop/widgets/controls.h"
#include "picture/palette.h"
#include "support/backends.h"

#include <QPlainTextEdit>
#include <QPushButton>

namespace tessera::test {

/// Membrane systems in the window.
class MembranesTest : public Desk {
    Q_OBJECT

    /// Four membranes across, with the environment, and the objects a and b down.
    void launchSmall(Backend backend = Backend::Serial) {
        const std::string path = pathOf("small.pli").toStdString();
        writeFile(path, R"(@model<membrane_division>
            def main() { @mu = [[a]'2 [b*4]'3]'1; [a --> a*2]'2; [b]'3 --> []b; [b]'1 --> []b; })");
        launch({.source = path}, backend);
    }

    /// The middle of a cell, if the picture has so many.
    Point cellOf(Point number, Size cells) const {
        const Region frame = document().bounds();
        return {(2 * number.x + 1) * frame.width() / (2 * cells.width),
                (2 * number.y + 1) * frame.height() / (2 * cells.height)};
    }
    int brightnessOf(Point number, Size cells) {
        settle();
        return qGray(canvas().grabFramebuffer().pixel(positionOf(cellOf(number, cells)) *
                                                      canvas().devicePixelRatioF()));
    }
    QString inspected() const { return find<QPlainTextEdit>("inspected-objects").toPlainText(); }

private slots:
    void theHeatMapAndTheCarpetShowTheRun_data() { addCpuAndGpu(); }
    void theHeatMapAndTheCarpetShowTheRun() {
        QFETCH(const Execution, execution);
        if (const std::string reason = whyMissing(execution); !reason.empty()) {
            QSKIP(reason.c_str());
        }
        launchSmall(execution.backend);
        const Size map{4, 2};
        const int one = brightnessOf({2, 0}, map);
        const int four = brightnessOf({3, 1}, map);
        QVERIFY(brightnessOf({2, 1}, map) < one && one < four);
        QCOMPARE(canvas().usingInterop(),
                 execution.backend == Backend::Cuda && canvas().interopProblem().isEmpty());
        qInfo() << textOf("path-text");
        press("Space");
        press("Space");
        QCOMPARE(brightnessOf({2, 0}, map), four);
        QCOMPARE(brightnessOf({0, 1}, map), one);
        QTRY_COMPARE(textOf("figure-output"), "b");

        choose("shown-picture", "Carpet");
        const Size carpet{16, 3};
        QVERIFY(brightnessOf({0, 2}, carpet) < brightnessOf({1, 2}, carpet));
        hover(cellOf({0, 0}, carpet));
        hover(cellOf({1, 0}, carpet));
        QTRY_COMPARE(textOf("pointer-text"), "step 2: 2 firings of [a --> a*2]'2");
    }

    void aClickInspectsAMembraneAsItRunsAndStepsBack() {
        launchSmall();
        QTRY_COMPARE(inspected(), "a");
        drag({cellOf({3, 1}, {4, 2})});
        QTRY_COMPARE(inspected(), "b*4");
        QCOMPARE(textOf("inspected-title"), "Membrane 3 (label 3), within 1");
        press("Space");
        QTRY_COMPARE(inspected(), "b*3");
        clickAction("openmp");
        press("Space");
        QTRY_COMPARE(inspected(), "b*2");
        clickAction("step-back");
        QTRY_COMPARE(inspected(), "b*3");
        QTRY_COMPARE(textOf("figure-weight"), "2");
        retype(find<QLineEdit>("inspected-number"), "9\r");
        QTRY_COMPARE(textOf("inspected-title"), "The last membrane is number 3");
    }

    void anOverflowStopsPlayAndCanBeUndone() {
        launchSmall();
        document().runner().goTo(100);
        QTRY_VERIFY(textOf("message").contains("overflow"));
        settle();
        QCOMPARE(status().generation, 62);
        press("Ctrl+Z");
        settle();
        QCOMPARE(status().generation, 0);
    }

    void aFamilyPlaysToItsAnswer() {
        launchEmpty();
        openLibrary();
        retype(find<QLineEdit>("library-search"), "factorizes\r");
        waitFor([&] { return document().title() == "factor"; });
        document().runner().goTo(100);
        QTRY_VERIFY(textOf("message").contains("halted after step 63"));
        QTRY_COMPARE(textOf("figure-factors"), "5 7");
        const Size plane{64, 64};
        QVERIFY(brightnessOf({7, 5}, plane) > brightnessOf({5, 7}, plane));
        hover(cellOf({7, 5}, plane));
        QTRY_COMPARE(textOf("pointer-text"), "y = 7, z = 5");

        inDialog("Ctrl+B", [&](QDialog& dialog) {
            waitFor([&] { return find<QPushButton>("export-csv").isEnabled(); });
            TESSERA_CONTAINS(textOf("verdict"), "The checksums agree");
            clickButton(dialog, "Close");
        });
        press("Ctrl+L");
        retype(find<QLineEdit>("library-search"), "gosper glider gun\r");
        waitFor([&] { return document().title() == "gosper-glider-gun"; });
        drag({{0, 8}});
        QCOMPARE(cells().population(), 37);
        QVERIFY(!find<QWidget>("membrane-dock").isVisible());
    }

    void aRunIsRecordedSavedAndExported() {
        launchSmall();
        inDialog("Ctrl+Shift+R", [&](QDialog& dialog) {
            QTest::keyClicks(&find<QComboBox>("format"), "Folder");
            QTest::keyClicks(&find<QComboBox>("area"), "The w");
            retype(find<QLineEdit>("path"), pathOf("frames"));
            clickButton(dialog, "Record");
        });
        press("Space");
        const int doubled = brightnessOf({2, 0}, {4, 2});
        press("Ctrl+Shift+R");
        inDialog([&] { clickButton(window(), "Export Carpet…"); }, choosingFile(pathOf("c.csv")));
        inDialog("Ctrl+S", choosingFile(pathOf("run")));
        settle();
        QCOMPARE(qGray(QImage(pathOf("frames/frame-000001.png")).pixel(800, 200)), doubled);
        QVERIFY(readFile(pathOf("c.csv").toStdString()).value_or("").starts_with("rule,1\n"));
        launch({.source = pathOf("run.tessera").toStdString()});
        QTRY_COMPARE(inspected(), "a*2");
    }
};

TESSERA_SUITE(MembranesTest)

} // namespace tessera::test

#include "membranes_test.moc"
