#include "desk.h"
#include "support/backends.h"

#include <QScreen>
#include <QWheelEvent>

namespace tessera::test {

/// Also run at other scale factors.
class ViewTest : public Desk {
    Q_OBJECT

    static QRgb rgbOf(Colour colour) { return toQColor(colour).rgb(); }
    const Palette& colours() const { return canvas().appearance().palette; }

    QRgb colourAt(Point cell) {
        settle();
        return canvas().grabFramebuffer().pixel(
            canvas().camera().pixelsOf(Region::at(cell, {1, 1})).center().toPoint());
    }

    void turnWheel(QPoint position, int notches) {
        QWheelEvent event(position, canvas().mapToGlobal(position), {}, {0, 120 * notches}, {}, {},
                          Qt::NoScrollPhase, false);
        QCoreApplication::sendEvent(&canvas(), &event);
    }

    /// Every pixel that shows the grid, against the cells that the camera puts there.
    void comparePixels() {
        const Bitmap grid = cells();
        const QImage picture = canvas().grabFramebuffer();
        const Camera& camera = canvas().camera();
        QCOMPARE((Size{picture.width(), picture.height()}), camera.viewSize());
        Dice dice(1);
        for (int trial = 0; trial < 4000; ++trial) {
            const Point pixel{dice.between(0, picture.width() - 1),
                              dice.between(0, picture.height() - 1)};
            const Index stride = camera.cellsPerPixel();
            const Region square =
                Region::at(camera.cellAt(pixel), {stride, stride}).intersected(grid.region());
            if (square.empty()) {
                continue;
            }
            const Index share =
                ceilDiv(255 * grid.cropped(square).population(), square.width() * square.height());
            const QColor expected = toQColor(shade(colours(), static_cast<std::uint8_t>(share)));
            const QColor actual =
                picture.pixelColor(static_cast<int>(pixel.x), static_cast<int>(pixel.y));
            QVERIFY2(std::abs(actual.green() - expected.green()) <= 1,
                     qPrintable(actual.name() + " for " + expected.name()));
        }
    }

private slots:
    void pixelsShowTheCellsAtEveryZoom_data() { addCpuAndGpu(); }
    void pixelsShowTheCellsAtEveryZoom() {
        QFETCH(const Execution, execution);
        if (const std::string reason = whyMissing(execution); !reason.empty()) {
            QSKIP(reason.c_str());
        }
        launch({.size = "3001x2003", .density = 0.2}, execution.backend);
        hideMinimap();
        press("L");
        press("Space");
        for (int zoom = 0; zoom < 5; ++zoom) {
            comparePixels();
            turnWheel({201, 133}, 2);
        }
        const bool interop =
            execution.backend == Backend::Cuda && canvas().interopProblem().isEmpty();
        QTRY_VERIFY(textOf("path-text")
                        .startsWith(interop ? "Drawn by CUDA-OpenGL interop" : "Drawn by upload"));
        qInfo() << textOf("path-text");
    }

    void whatIsDrawnReachesTheScreenUnderTheMouse() {
        launchEmpty();
        drag({{-7, 3}});
        hover({20, 10});
        QCOMPARE(liveCells(), drawn("o", {-7, 3}));
        const QPointF point =
            canvas().mapTo(&window(), positionOf({-7, 3})) * window().devicePixelRatioF();
        QTRY_COMPARE(
            window().screen()->grabWindow(window().winId()).toImage().pixel(point.toPoint()),
            rgbOf(colours().alive));
        QTRY_VERIFY(textOf("pointer-text").contains("x 20  y 10"));
    }

    void theWheelZoomsAtTheCursor() {
        launchEmpty();
        const QPoint position = positionOf({11, -9});
        const Index before = canvas().camera().pixelsPerCell();
        for (const int notches : {3, -1, -3}) {
            turnWheel(position, notches);
            QCOMPARE(canvas().camera().cellAt(canvas().pixelAt(position)), (Point{11, -9}));
            QVERIFY(canvas().camera().pixelsPerCell() != before);
        }
    }

    void panningCarriesTheGridAndFitBringsItBack() {
        launch({.source = "pulsar"});
        const QPoint destination = positionOf({9, 5});
        drag({{0, 0}, {9, 5}}, Qt::MiddleButton);
        QCOMPARE(canvas().camera().cellAt(canvas().pixelAt(destination)), (Point{0, 0}));
        for (const char* key : {"]", "]", "]", "Right", "Right", "Down", "Down", "Down", "Down"}) {
            press(key);
        }
        QVERIFY(!canvas().camera().viewport().cells().contains(status().summary.content));
        press("F");
        QVERIFY(canvas().camera().viewport().cells().contains(status().summary.content));
    }

    void gridLinesAndTheEdgeShow() {
        launch({.size = "20x10", .density = 0});
        const auto pixelAt = [&](Point cell, QPoint offset) {
            return canvas().grabFramebuffer().pixel(
                canvas().camera().pixelsOf(Region::at(cell, {1, 1})).topLeft().toPoint() + offset);
        };
        QCOMPARE(pixelAt({3, 3}, {0, 4}), rgbOf(colours().gridLine));
        QCOMPARE(pixelAt({3, 3}, {1, 4}), rgbOf(colours().dead));
        QCOMPARE(pixelAt({-10, 3}, {-2, 4}), rgbOf(colours().outside));
        QVERIFY(qGray(pixelAt({-10, 3}, {-1, 4})) > qGray(rgbOf(colours().gridLine)));
        press("L");
        QCOMPARE(pixelAt({3, 3}, {0, 4}), rgbOf(colours().dead));
    }

    void trailsFadeWhereCellsDied() {
        launchEmpty();
        press("T");
        drag({{5, 5}});
        hover({20, 10});
        QCOMPARE(colourAt({5, 5}), rgbOf(colours().alive));
        press("Space");
        const int fresh = qGray(colourAt({5, 5}));
        press("Space");
        const int older = qGray(colourAt({5, 5}));
        QVERIFY(fresh > older && older > qGray(rgbOf(colours().dead)));
    }

    void theMinimapAppearsWhenZoomedInAndMovesTheView() {
        launch({.size = "400x400"});
        auto& minimap = find<QWidget>("minimap");
        QVERIFY(!minimap.isVisible());
        turnWheel(canvas().rect().center(), 6);
        QVERIFY(minimap.isVisible());
        const Bitmap before = cells();
        QTest::mouseClick(&minimap, Qt::LeftButton, {},
                          {minimap.width() / 4, minimap.height() / 4});
        const Point centre = canvas().camera().viewport().cells().centre();
        QVERIFY(std::abs(centre.x + 100) <= 3 && std::abs(centre.y + 100) <= 3);
        QCOMPARE(cells(), before);
    }

    void coloursAndLayoutAreRemembered() {
        launchEmpty();

        find<QAction>("colours-paper").trigger();
        find<QAction>("dark").trigger();
        find<QWidget>("timing-dock").close();
        press("Ctrl+Q");
        waitFor([&] { return !window().isVisible(); });
        launchEmpty();
        QCOMPARE(colours().name, "paper");
        QCOMPARE(colourAt({5, 5}), rgbOf(colours().dead));
        QVERIFY(window().palette().window().color().lightness() > 200);
        QVERIFY(find<QWidget>("timing-dock").isHidden());
    }
};

TESSERA_SUITE(ViewTest)

} // namespace tessera::test

#include "view_test.moc"
