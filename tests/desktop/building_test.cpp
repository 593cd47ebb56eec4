#include "desk.h"
#include "support/backends.h"
#include "support/registry.h"

#include <QClipboard>
#include <QGuiApplication>

namespace tessera::test {

/// A Golly user's jobs: building a collision, naming what comes out, and following it.
class BuildingTest : public Desk {
    Q_OBJECT

    void pickUp(const QString& rle) {
        QGuiApplication::clipboard()->setText(rle);
        press("Ctrl+V");
        settle();
    }
    void select(Point first, Point last) {
        pressEach("F4 K");
        drag({first, last});
    }
    QImage screen() {
        settle();
        return canvas().grabFramebuffer();
    }

private slots:
    void thePencilTogglesTheCellThatItStartsOn() {
        launchEmpty();
        drag({{0, 0}, {4, 0}});
        drag({{1, 0}, {2, 0}, {2, 1}});
        drag({{5, 0}, {4, 0}});
        QCOMPARE(liveCells(), drawn("o..ooo"));
    }

    void strokesAndFillsKeepTheirSymmetry() {
        launchEmpty();
        select({-2, -2}, {1, 1});
        choose("symmetry", "Quarter turn");
        press("F2");
        drag({{-1, -2}});
        QCOMPARE(liveCells(), drawn(".o../...o/o.../..o.", {-2, -2}));
        select({-10, -10}, {10, 10});
        choose("symmetry", "Kaleidoscope");
        press("Ctrl+5");
        const Bitmap soup = cells();
        QVERIFY(soup.population() > 60);
        for (const char* key : {"X", ">"}) {
            press(key);
            QCOMPARE(cells(), soup);
        }
    }

    void aSelectionIsTiledShrunkAndNudged() {
        launchEmpty();
        drag({{1, 0}, {2, 0}});
        select({0, 0}, {7, 1});
        press("Shift+T");
        QCOMPARE(liveCells(), drawn("oo.oo.o/oo.oo.o", {1, 0}));
        press("Shift+S");
        settle();
        pressEach("Alt+Down Alt+Left");
        QCOMPARE(liveCells(), drawn("oo.oo.o/oo.oo.o", {0, 1}));
        QGuiApplication::clipboard()->setText("x = 2, y = 2\no$bo!");
        press("Shift+V");
        QCOMPARE(liveCells(), drawn("o.o.o.o/.o.o.o.", {0, 1}));
    }

    void onlyTheSelectionOrTheOutsideAdvances_data() { addCpuAndGpu(); }
    void onlyTheSelectionOrTheOutsideAdvances() {
        QFETCH(const Execution, execution);
        if (const std::string reason = whyMissing(execution); !reason.empty()) {
            QSKIP(reason.c_str());
        }
        launch({.size = "60x40", .edges = "open", .density = 0}, execution.backend);
        drag({{0, 1}, {2, 1}});
        drag({{6, 1}, {8, 1}});
        select({0, 0}, {2, 2});
        press("Ctrl+Space");
        QCOMPARE(liveCells(), drawn("o......./o....ooo/o.......", {1, 0}));
        press("Shift+Space");
        QCOMPARE(liveCells(), drawn("o.....o/o.....o/o.....o", {1, 0}));
        QCOMPARE(status().generation, 0);
        pressEach("Space Ctrl+Z Ctrl+Z");
        QCOMPARE(liveCells(), drawn("o......./o....ooo/o.......", {1, 0}));
    }

    void aCollisionIsBuiltByKeyAndIdentified() {
        launchEmpty();
        pickUp("bo$2bo$3o!");
        hover({-9, -9});
        press("Return");
        pickUp("bo$2bo$3o!");
        // The floating glider moves on by a cell, and so does the one on the grid.
        pressEach("Ctrl+Space Ctrl+Space Ctrl+Space Ctrl+Space Shift+Space Shift+Space Shift+Space "
                  "Shift+Space");
        pressEach("Right Right Right Right Right Up Return");
        QCOMPARE(liveCells(), drawn("......o./.o.....o/..o..ooo/ooo.....", {-9, -10}));
        QVERIFY(!status().playing && status().generation == 0);
        select({-4, -10}, {-2, -8});
        inDialog("F9", [&](QDialog& dialog) {
            TESSERA_CONTAINS(textOf("fact-speed"), "c/4 diagonal");
            clickButton(dialog, "Copy apgcode");
        });
        QCOMPARE(QGuiApplication::clipboard()->text(), "xq4_153");
    }

    void ridingAlongHoldsAShipStill_data() { addCpuAndGpu(); }
    void ridingAlongHoldsAShipStill() {
        QFETCH(const Execution, execution);
        if (const std::string reason = whyMissing(execution); !reason.empty()) {
            QSKIP(reason.c_str());
        }
        for (const ModelOptions& ship :
             {ModelOptions{.source = "weekender"},
              {.source = "weekender", .size = "400", .edges = "torus"}}) {
            launch(ship, execution.backend);
            Appearance plain = canvas().appearance();
            plain.gridLines = plain.minimap = false;
            canvas().setAppearance(plain);
            press("Ctrl+Shift+F");
            const QImage first = screen();
            document().runner().goTo(7000 + 7 * 20);
            waitFor([&] { return status().generation == 7140; });
            QCOMPARE(screen(), first);
        }
    }

    void aGrowingPatternIsKeptFittedUntilTheUserPans() {
        launch({.source = "gosper-glider-gun"});
        press("Ctrl+F");
        document().runner().goTo(5000);
        waitFor([&] { return status().summaryGeneration == 5000; });
        QVERIFY(canvas().camera().viewport().cells().contains(status().summary.content));
        press("Left");
        QVERIFY(!find<QAction>("keep-fitted").isChecked());
    }

    void theOverlayShowsThreadsAndWhatIsSkipped_data() { addCpuAndGpu(); }
    void theOverlayShowsThreadsAndWhatIsSkipped() {
        QFETCH(const Execution, execution);
        if (const std::string reason = whyMissing(execution); !reason.empty()) {
            QSKIP(reason.c_str());
        }
        launch({.source = "acorn", .size = "16384"}, execution.backend,
               {.threads = 2, .schedule = Schedule::Static, .algorithm = "dense"});
        press("W");
        document().runner().goTo(4032);
        waitFor([&] { return status().generation == 4032; });
        canvas().fit(Region::centred({3000, 2000}));
        const QImage picture = screen();
        const WorkMap work = document().runner().latestFrame(Runner::View::Main).work.value();
        QCOMPARE(std::ranges::max(work.threads), execution.backend == Backend::Cuda ? 1 : 2);
        QVERIFY(std::ranges::count(work.threads, 0) > std::ssize(work.threads) / 2);
        QVERIFY(picture.pixelColor(picture.width() - 9, 60) !=
                toQColor(canvas().appearance().palette.dead));
    }
};

TESSERA_SUITE(BuildingTest)

} // namespace tessera::test

#include "building_test.moc"
