#include "desk.h"
#include "desktop/widgets/preferences.h"
#include "support/registry.h"

#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QKeySequenceEdit>
#include <QLineEdit>
#include <QSpinBox>
#include <QTabBar>
#include <QTextBlock>
#include <QTextBrowser>
#include <QToolButton>
#include <QTreeWidget>

namespace tessera::test {

/// The first launch, preferences, the manual, tabs, and the keyboard.
class ArrivingTest : public Desk {
    Q_OBJECT

    int tabCount() const { return find<QTabBar>("tabs").count(); }
    void pressAndOpen(const QString& keys) {
        const int before = tabCount();
        press(keys);
        waitFor([&] { return tabCount() > before && !document().title().isEmpty(); });
        settle();
    }

private slots:
    void theFirstLaunchIsAliveWithHintsAndAGallery() {
        start({.execution = {Backend::Serial}, .welcomes = true});
        waitFor([&] { return status().playing && status().generation > 3; });
        QVERIFY(canvas().appearance().palette.aged && find<QWidget>("welcome").isVisible());
        inDialog([&] { clickButton(window(), "Gallery"); },
                 [&](QDialog&) {
                     QVERIFY(find<QToolButton>("tile-gray-scott").y() >
                             find<QToolButton>("tile-pulsar").y());
                     QTest::keyClick(&find<QToolButton>("tile-pulsar"), Qt::Key_Return);
                 });
        waitFor([&] { return document().title() == "pulsar" && status().playing; });
        QCOMPARE(canvas().appearance().palette.name, "midnight");
        QTRY_VERIFY(window().findChild<QWidget*>("welcome") == nullptr);
    }

    void everyScreenFits1024By600() {
        for (const char* source : {"glider", "gray-scott", "queens", "matrix-product"}) {
            launch({.source = source});
            pressAndOpen("Ctrl+D");
            QVERIFY(document().title().endsWith(" 2"));
            window().resize(1024, 570);
            QTRY_COMPARE(window().size(), QSize(1024, 570));
            QTRY_VERIFY(find<QComboBox>("algorithm").isVisible());
            pressAndOpen("Ctrl+T");
            QTRY_VERIFY(find<QComboBox>("algorithm").isVisible());
        }
        launchEmpty();
        for (const char* keys : {"Ctrl+U", "Ctrl+Shift+N", "Ctrl+Shift+R", "Ctrl+Shift+E", "Ctrl+,",
                                 "Ctrl+Shift+L", "Ctrl+Shift+B", "Shift+R", "F1"}) {
            inDialog(keys, [&](QDialog& dialog) {
                const QSize least = dialog.minimumSizeHint();
                dialog.reject();
                QVERIFY2(least.width() <= 1024 && least.height() <= 570, keys);
            });
        }
    }

    void keysSpeedAndBackendAreRemembered() {
        launchEmpty();
        pressEach("+ + Ctrl+1");
        inDialog("Ctrl+,", [&](QDialog& dialog) {
            retype(find<QLineEdit>("keys-search"), "step ten");
            QTest::keyClick(&find<QKeySequenceEdit>("new-key"), Qt::Key_L);
            QCOMPARE(textOf("keys-note"), "That key was taken from Grid Lines.");
            dialog.reject();
        });
        start({.model = {.source = "glider"}});
        press("L");
        settle();
        QCOMPARE(status().generation, 10);
        QVERIFY(canvas().appearance().gridLines);
        QCOMPARE(textOf("speed-text"), "120 gen/s");
        QCOMPARE(status().execution.backend, Backend::Reference);
        inDialog("Ctrl+,", [&](QDialog& dialog) {
            clickButton(dialog, "Reset All");
            dialog.reject();
        });
        press("Tab");
        settle();
        QCOMPARE(status().generation, 20);
    }

    void theManualFollowsItsLinksAndSearches() {
        launchEmpty();
        press("Shift+F1");
        auto& page = find<QTextBrowser>("manual-page");
        QVERIFY(page.toPlainText().startsWith("The window"));
        emit page.anchorClicked(QUrl("recording.md#formats"));
        QCOMPARE(page.textCursor().block().text(), "Formats");
        retype(find<QLineEdit>("manual-search"), "sbatch");
        QVERIFY(page.toPlainText().contains("mpirun") && page.textCursor().hasSelection());
    }

    void noFieldSwallowsSpaceOrReturn() {
        launchEmpty();
        press("B");
        openLibrary();
        Index steps = 0;
        for (const char* name : {"library-search", "library-list", "diameter", "threads"}) {
            find<QWidget>(name).setFocus();
            press("Space");
            settle();
            QCOMPARE(status().generation, ++steps);
        }
        find<QSpinBox>("diameter").setFocus();
        press("Return");
        waitFor([&] { return status().playing; });
    }

    void theKeyboardAloneDrawsSelectsAndReachesControls() {
        launchEmpty();
        pressEach("Shift+Right D Shift+Right Shift+Right D Ctrl+Shift+Down C");
        const Bitmap drawing = liveCells();
        QCOMPARE(drawing,
                 drawn("ooo/.../.../.../.../.../.../.../.../.../..o", drawing.region().origin()));
        pressEach("F4 D Shift+Left Shift+Up D Del");
        QCOMPARE(cells().population(), 3);
        press("F8");
        for (int presses = 0; presses < 40 && !find<QCheckBox>("skip").hasFocus(); ++presses) {
            press("Tab");
        }
        pressEach("Space Esc Space");
        settle();
        QVERIFY(!status().execution.skip);
        QCOMPARE(status().generation, 1);
    }

    void tabsHaveTheirOwnHistoriesAndShareTheClipboard() {
        launch({.source = "glider"});
        pressEach("Tab A");
        const Bitmap glider = liveCells();
        press("Ctrl+C");
        settle();
        pressAndOpen("Ctrl+T");
        press("Ctrl+V");
        settle();
        press("Return");
        QCOMPARE(cells().population(), 5);
        pressAndOpen("Ctrl+D");
        QVERIFY(status().undoLabel.empty() && status().modified);
        QCOMPARE(cells().population(), 5);
        inDialog("Ctrl+W", clicking("Discard"));
        QTRY_COMPARE(tabCount(), 2);
        press("Ctrl+Z");
        QCOMPARE(cells().population(), 0);
        press("Ctrl+Tab");
        QCOMPARE(liveCells(), glider);
        QCOMPARE(status().generation, 10);

        // Quitting asks about a tab that is out of sight.
        pressEach("Ctrl+Tab Ctrl+Shift+Z");
        settle();
        press("Ctrl+Tab");
        inDialog("Ctrl+Q", clicking("Cancel"));
        QCOMPARE(cells().population(), 5);
        QVERIFY(window().isVisible() && status().generation == 0);
    }

    void aPatternFromTheForumLooksAsItsAuthorMeant() {
        launchEmpty();
        QGuiApplication::clipboard()->setText(
            "x = 3, y = 3, rule = B3/S23\r\nbo$2bo$3o!\r\n#C [[ THEME Fire \"ZOOM 2\" zoom 12 X 7 "
            "Y -3 BOGUS\r\n#C TRACK 1/4 0.25 GPS 50 STEP 3 STOP 40 AUTOSTART T 9 ZOOM 1 ]]");
        press("Ctrl+Shift+O");
        waitFor([&] { return status().generation == 40 && !status().playing; });
        settle();
        QCOMPARE(canvas().appearance().palette.name, "fire");
        QCOMPARE(canvas().camera().pixelsPerCell(), 12);
        QCOMPARE(canvas().camera().cellAt(Region::at({}, canvas().camera().viewSize()).centre()),
                 (Point{1 + 7 + 10, 1 - 3 + 10}));
        QCOMPARE(textOf("speed-text"), "50/s × 3");

        QGuiApplication::clipboard()->setText(
            "#C [[ LOOP 5 AUTOSTART GPS 60 COLOR ALIVE 255 0 0 ]]\n3o!");
        press("Ctrl+V");
        settle();
        clickButton(window(), "Open It in a Tab");
        waitFor([&] { return tabCount() == 2 && status().generation == 3; });
        waitFor([&] { return status().generation < 3; });
        QCOMPARE(canvas().appearance().palette.alive, (Colour{255, 0, 0}));
    }
};

TESSERA_SUITE(ArrivingTest)

} // namespace tessera::test

#include "arriving_test.moc"
