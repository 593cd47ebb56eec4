#include "desk.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QSpinBox>

namespace tessera::test {

class DrawingTest : public Desk {
    Q_OBJECT

    /// Three cells across and one below the first, selected.
    void launchWithHook() {
        launchEmpty();
        drag({{2, 0}, {0, 0}, {0, 1}});
        press("F4");
        drag({{0, 0}, {2, 1}});
        settle();
    }

    void paste(const QString& rle) {
        QGuiApplication::clipboard()->setText(rle);
        press("Ctrl+V");
        settle();
    }

private slots:
    void aFastStrokeHasNoGapsAndIsOneUndo() {
        launchEmpty();
        drag({{-20, 0}, {20, 0}, {20, 10}});
        QCOMPARE(cells().population(), 51);
        drag({{-10, 0}, {10, 0}}, Qt::RightButton);
        QCOMPARE(cells().population(), 30);
        press("Ctrl+Z");
        QCOMPARE(cells().population(), 51);
        press("Ctrl+Z");
        QCOMPARE(cells().population(), 0);
        press("Ctrl+Shift+Z");
        QCOMPARE(cells().population(), 51);
    }

    void strokesLandWhileRunning() {
        launch({.rule = "B/S012345678", .size = "60x40", .density = 0});
        press("U");
        press("Return");
        waitFor([&] { return status().generation > 0; });
        drag({{-20, -10}, {0, 10}, {20, -10}});
        waitFor([&] { return population() == 41; });
        QVERIFY(status().playing);
    }

    void brushSprayAndEraser() {
        launchEmpty();
        clickAction("tool-brush");
        retype(find<QSpinBox>("diameter"), "5");
        drag({{0, 0}});
        QCOMPARE(liveCells(), drawn(".ooo./ooooo/ooooo/ooooo/.ooo.", {-2, -2}));
        press("S");
        drag({{-25, 0}, {25, 0}});
        QVERIFY(cells().population() > 21 && cells().population() < 100);
        press("E");
        drag({{-25, 0}, {25, 0}});
        QCOMPARE(cells().population(), 0);
    }

    void shapesAndFloodFill() {
        launchEmpty();
        press("R");
        drag({{3, 2}, {9, 9}, {0, 0}});
        QCOMPARE(liveCells(), drawn("oooo/o..o/oooo"));
        press("G");
        drag({{1, 1}});
        QCOMPARE(liveCells(), drawn("oooo/oooo/oooo"));
        drag({{1, 1}}, Qt::RightButton);
        press("O");
        clickButton(window(), "Filled");
        drag({{0, 0}, {4, 2}}, Qt::LeftButton, Qt::ShiftModifier);
        QCOMPARE(liveCells(), drawn(".ooo./ooooo/ooooo/ooooo/.ooo."));
        press("Ctrl+Z");
        press("I");
        drag({{0, 0}, {2, 2}});
        QCOMPARE(liveCells(), drawn("o../.o./..o"));
    }

    void thePickerChoosesTheStateToDraw() {
        launchEmpty();
        drag({{0, 0}, {3, 0}});
        press("F3");
        drag({{9, 9}});
        settle();
        press("F2");
        drag({{1, 0}});
        QCOMPARE(liveCells(), drawn("o.oo"));
    }

    void aSelectionFlipsRotatesAndMoves() {
        launchWithHook();
        press("X");
        QCOMPARE(liveCells(), drawn("ooo/..o"));
        press("Y");
        QCOMPARE(liveCells(), drawn("..o/ooo"));
        press(">");
        QCOMPARE(liveCells(), drawn("o./o./oo"));
        press("<");
        drag({{1, 1}, {-9, 6}});
        QCOMPARE(liveCells(), drawn("..o/ooo", {-10, 5}));
        QCOMPARE(document().selection(), (Region{-10, 5, -7, 7}));
    }

    void aMoveOffTheGridIsRefused() {
        launchWithHook();
        drag({{2, 0}, {-30, 0}});
        QCOMPARE(liveCells(), drawn("ooo/o.."));
        QCOMPARE(document().selection(), (Region{0, 0, 3, 2}));
        TESSERA_CONTAINS(textOf("message"), "fall off the grid");
    }

    void clearingAndRandomFill() {
        launch({.size = "60x40", .density = 1});
        press("F4");
        drag({{0, 0}, {19, 9}});
        press("Shift+Del");
        QCOMPARE(liveCells().region(), (Region{0, 0, 20, 10}));
        press("Ctrl+5");
        QVERIFY(cells().population() > 50 && cells().population() < 150);
        press("Del");
        QCOMPARE(cells().population(), 0);
    }

    void theClipboardHoldsRle() {
        launchWithHook();
        press("Ctrl+X");
        QCOMPARE(cells().population(), 0);
        QCOMPARE(QGuiApplication::clipboard()->text(),
                 "#CXRLE Pos=0,0 Gen=0\nx = 3, y = 2, rule = B3/S23\n3o$o!\n");
    }

    void aPasteIsPreviewedTurnedAndPlaced() {
        launchEmpty();
        paste("#N Hook\r\nx = 3, y = 3, rule = B3/S23\r\n3o$o!");
        press(">");
        hover({10, 10});
        QCOMPARE(cells().population(), 0);
        const QPointF previewed = canvas().camera().pixelsOf(Region::at({11, 11}, {1, 1})).center();
        QCOMPARE(canvas().grabFramebuffer().pixelColor(previewed.toPoint()),
                 toQColor(canvas().appearance().palette.accent));
        drag({{10, 10}});
        QCOMPARE(liveCells(), drawn("oo/.o/.o", {10, 9}));
    }

    void pasteModesCombineCells() {
        launchEmpty();
        drag({{-1, 0}, {1, 0}});
        paste("obo!");
        press("Shift+M");
        drag({{0, 0}});
        QCOMPARE(liveCells(), drawn("o"));
        paste("obo!");
        press("Shift+M");
        drag({{0, 0}});
        QCOMPARE(liveCells(), drawn("o.o", {-1, 0}));
        paste("obo!");
        press("Esc");
        drag({{0, 0}});
        QCOMPARE(liveCells(), drawn("ooo", {-1, 0}));
    }

    void pastingProseSaysWhatIsWrong() {
        launchEmpty();
        paste("<b>Hello</b>");
        TESSERA_CONTAINS(textOf("message"), "Cannot paste: clipboard:1:1: unexpected \"<\"");
    }
};

TESSERA_SUITE(DrawingTest)

} // namespace tessera::test

#include "drawing_test.moc"
