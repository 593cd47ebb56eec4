#include "base/files.h"
#include "desk.h"
#include "desktop/widgets/controls.h"

#include <QClipboard>
#include <QComboBox>
#include <QDir>
#include <QLineEdit>
#include <QSpinBox>

namespace tessera::test {

/// The window on an open grid, far out in space and time.
class VastTest : public Desk {
    Q_OBJECT

    static BigCount powerOfTwo(int exponent) { return BigCount(mpz_class(1) << exponent); }
    void goTo(const QString& text) {
        inDialog("Ctrl+G", [&](QDialog&) { retype(find<QLineEdit>("generation"), text + '\r'); });
    }
    /// Returns the glider's top-left cell, as the window counts it.
    Point followAGliderFarOut() {
        launch({.source = "glider"});
        goTo("2^102");
        settle();
        press("F");
        settle();
        return status().summary.content.origin();
    }

private slots:
    void theAlgorithmIsSwitchedAndShown() {
        launch({.source = "r-pentomino"});
        for (const QString algorithm : {"Dense", "Tiles", "Hash"}) {
            press("Ctrl+Shift+A");
            goTo("+400");
            settle();
            QTRY_COMPARE(textOf("algorithm-text"), algorithm);
        }
        QCOMPARE(population(), 116);
        press("Space");
        QTRY_VERIFY(textOf("algorithm-figures").contains("nodes"));
        QCOMPARE(find<QComboBox>("algorithm").currentText(), "Hash");
        emit find<QComboBox>("algorithm").activated(2);
        QTRY_COMPARE(textOf("algorithm-text"), "Tiles");
    }

    void stepsArePowersOfTwoOrTenOrAccelerate() {
        launch({.source = "gosper-glider-gun"});
        for (const char* key :
             {"PgUp", "PgUp", "PgUp", "Space", "Ctrl+PgUp", "Space", "PgDown", "Space"}) {
            press(key);
        }
        settle();
        QCOMPARE(status().generation, 8 + 1000 + 100);
        TESSERA_CONTAINS(textOf("speed-text"), "10^2");
        press("Shift+U");
        press("Return");
        waitFor([&] { return status().generation > powerOfTwo(24); });
    }

    void cellsFarOutAreDrawnCopiedAndUndone() {
        const Point glider = followAGliderFarOut();
        QTRY_COMPARE(textOf("generation-text"),
                     "Generation 5,070,602,400,912,917,605,986,812,821,504");
        QVERIFY(canvas().camera().pixelsPerCell() > 1);
        hover(glider);
        QTRY_VERIFY(textOf("pointer-text").contains("x 12676506002282294014967032053"));

        drag({glider + Point{-4, 0}, glider + Point{-4, 2}});
        settle();
        QCOMPARE(population(), 8);
        QCOMPARE(status().summary.reach.value().width(), 7);
        press("F4");
        drag({glider + Point{-4, 0}, glider + Point{-3, 2}});
        press("Ctrl+X");
        settle();
        QCOMPARE(population(), 5);
        TESSERA_CONTAINS(QGuiApplication::clipboard()->text(), "o$o$o!");
        press("Ctrl+V");
        settle();
        drag({glider + Point{7, 1}});
        settle();
        QCOMPARE(population(), 8);
        for (const Index left : {5, 8, 5}) {
            press("Ctrl+Z");
            settle();
            QCOMPARE(population(), left);
        }
    }

    void aFileThatLiesFarOutIsDrawnOnWhereItIsShown() {
        writeFile(pathOf("far.rle").toStdString(),
                  "#CXRLE Pos=1267650600228229401496703205376,5\nx = 3, y = 1\n3o!");
        launch({.source = pathOf("far.rle").toStdString()});
        settle();
        drag({status().summary.content.origin() + Point{0, 3}});
        settle();
        QCOMPARE(population(), 4);
        QVERIFY(status().summary.reach.value().first == (BigPoint{powerOfTwo(100), 5}));
        QCOMPARE(status().summary.reach.value().height(), 4);
    }

    void aWideSparsePatternIsCopiedTurnedAndPasted() {
        launch({.source = "r-pentomino"});
        goTo("4e9");
        settle();
        const Size before = status().summary.content.size();
        for (const char* key : {"F", "A", ">", "Ctrl+X"}) {
            press(key);
            settle();
        }
        QCOMPARE(population(), 0);
        press("Ctrl+V");
        settle();
        drag({{0, 0}});
        settle();
        QCOMPARE(population(), 116);
        QCOMPARE(status().summary.content.size(), (Size{before.height, before.width}));
        goTo("+1000");
        settle();
        QCOMPARE(population(), 116);
    }

    void theViewReachesFromACellToTheWholeStream() {
        launch({.source = "gosper-glider-gun"});
        goTo("2^102");
        settle();
        press("F");
        settle();
        QTRY_VERIFY(textOf("pointer-text").contains("Zoom 1:2^9"));
        const BigPoint corner = status().summary.reach.value().first;
        QVERIFY(canvas().camera().viewport().cells().contains(status().summary.content));
        press("Ctrl+R");
        settle();
        press("F");
        settle();
        QVERIFY(document().lens() == Lens{});
        QCOMPARE(BigCount(status().summary.content.left), corner.x);
    }

    void aRecordingShowsWhatIsFarOut() {
        followAGliderFarOut();
        inDialog("Ctrl+Shift+R", [&](QDialog& dialog) {
            QTest::keyClicks(&find<QComboBox>("format"), "Folder");
            retype(find<QLineEdit>("path"), pathOf("frames"));
            clickButton(dialog, "Record");
        });
        settle();
        press("Ctrl+Shift+R");
        settle();
        const QImage frame(QDir(pathOf("frames")).entryInfoList(QDir::Files).value(0).filePath());
        // The glider's middle cell is dead, and the one below that alive.
        const int cell = frame.height() * static_cast<int>(canvas().camera().pixelsPerCell()) /
                         static_cast<int>(canvas().camera().viewSize().height);
        QCOMPARE(frame.pixelColor(frame.rect().center() + QPoint(0, cell)),
                 toQColor(canvas().appearance().palette.alive));
    }

    void aJourneyOfHashIsCancelledWithItsStateKept() {
        launch({.rule = "B2/S", .size = "300", .edges = "open"}, Backend::Serial,
               {.algorithm = "hash"});
        goTo("1e12");
        waitFor([&] { return find<QWidget>("task-progress").isVisible(); });
        clickButton(window(), "Cancel");
        settle();
        const auto expected = loadScenario({.rule = "B2/S", .size = "300", .edges = "open"})
                                  .start({.algorithm = "dense"});
        expected->advance(status().generation);
        QCOMPARE(population(), std::get<Index>(expected->values().at("population")));
    }
};

TESSERA_SUITE(VastTest)

} // namespace tessera::test

#include "vast_test.moc"
