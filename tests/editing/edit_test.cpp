#include "kinds/automata/editing/edit.h"
#include "model/kind.h"
#include "support/models.h"

namespace tessera::test {

class EditTest : public QObject {
    Q_OBJECT

    static Bitmap rasterised(const Shape& shape) {
        Bitmap cells(boundsOf(shape));
        for (const Region& part : shape) {
            cells.fill(part);
        }
        return cells;
    }

    static Bitmap edited(const Bitmap& before, const Edit& edit) {
        const auto simulation = automaton("Life", {before.region()}).instantiate({});
        simulation->as<GridSimulation>()->write(before);
        edit.apply(*simulation->as<GridSimulation>());
        return simulation->as<GridSimulation>()->read(before.region());
    }

private slots:
    void shapes() {
        QCOMPARE(rasterised(lineShape({0, 0}, {5, 2})), drawn("oo..../..oo../....oo"));
        QCOMPARE(rasterised(lineShape({2, 2}, {2, 2}, 5)), drawn(".ooo./ooooo/ooooo/ooooo/.ooo."));
        QCOMPARE(rasterised(rectangleShape({0, 0, 4, 3}, false)), drawn("oooo/o..o/oooo"));
        QCOMPARE(rasterised(ellipseShape({0, 0, 7, 5}, false)),
                 drawn(".ooooo./o.....o/o.....o/o.....o/.ooooo."));
        TESSERA_CONTAINS(errorOf([] { lineShape({}, {1 << 30, 0}); }), "at most");
    }

    void linesHaveNoGaps() {
        Dice dice(1);
        for (int trial = 0; trial < 100; ++trial) {
            const Point from{dice.between(-90, 90), dice.between(-90, 90)};
            const Point to{dice.between(-90, 90), dice.between(-90, 90)};
            const Bitmap line = rasterised(lineShape(from, to));
            QVERIFY(line.get(from) && line.get(to));
            QCOMPARE(line.population(), std::max(line.region().width(), line.region().height()));
        }
    }

    void ellipsesAreClosedAndFillTheirBox() {
        Dice dice(2);
        for (int trial = 0; trial < 100; ++trial) {
            const Region box = Region::at({-40, 3}, {dice.between(1, 90), dice.between(1, 90)});
            Bitmap cells = rasterised(ellipseShape(box, false));
            QCOMPARE(cells.liveBounds(), box);
            floodFill(cells, box.centre(), 1);
            QCOMPARE(cells, rasterised(ellipseShape(box, true)));
        }
    }

    void sprayCoversATenthOfTheBrush() {
        const Bitmap brush = rasterised(lineShape({}, {200, 0}, 50));
        const Bitmap spray = rasterised(sprayShape({}, {200, 0}, 50, 1));
        QCOMPARE(edited(brush, pasteEdit(Clipping(spray), PasteMode::Or)), brush);
        QVERIFY(std::abs(shareOf(spray.population(), brush.population()) - 0.1) < 0.02);
    }

    void floodsStopAtDiagonalsAndAtTheirLimit() {
        const Bitmap walls = drawn("..o../.o.../o....");
        QCOMPARE(edited(walls, floodEdit({0, 0}, true, walls.region())),
                 drawn("ooo../oo.../o...."));
        QCOMPARE(edited(walls, floodEdit({3, 1}, true, {2, 0, 4, 3})), drawn("..oo./.ooo./o.oo."));
        QCOMPARE(edited(walls, floodEdit({1, 1}, false, walls.region())),
                 drawn("..o../...../o...."));
    }

    void transforms() {
        const Bitmap hook = drawn("ooo/o..");
        const auto shape = [&](Transform transform) {
            const Bitmap result = transformed(hook, transform);
            return result.moved(Point{} - result.region().origin());
        };
        QCOMPARE(shape(Transform::FlipLeftRight), drawn("ooo/..o"));
        QCOMPARE(shape(Transform::FlipTopBottom), drawn("o../ooo"));
        QCOMPARE(shape(Transform::RotateClockwise), drawn("oo/.o/.o"));
        QCOMPARE(shape(Transform::RotateAnticlockwise), drawn("o./o./oo"));
        Bitmap turned = hook;
        for (int turn = 0; turn < 4; ++turn) {
            turned = transformed(turned, Transform::RotateClockwise);
        }
        QCOMPARE(turned, hook);
    }

    void pasteModes() {
        QCOMPARE(edited(drawn("oo..o"), pasteEdit(Clipping(drawn("o.o.")), PasteMode::Or)),
                 drawn("ooo.o"));
        QCOMPARE(edited(drawn("oo..o"), pasteEdit(Clipping(drawn("o.o.")), PasteMode::Xor)),
                 drawn(".oo.o"));
        QCOMPARE(edited(drawn("oo..o"), pasteEdit(Clipping(drawn("o.o.")), PasteMode::Copy)),
                 drawn("o.o.o"));
    }

    void clearingOutsideAndMoving() {
        QCOMPARE(edited(drawn("ooo/ooo/ooo"), clearOutsideEdit({1, 1, 2, 2}, {0, 0, 3, 3})),
                 drawn(".../.o./..."));
        QCOMPARE(edited(drawn("o..o"), moveEdit({0, 0, 2, 1}, {2, 0})), drawn("..oo"));
        TESSERA_CONTAINS(errorOf([] {
                             edited(drawn("o..."), moveEdit({0, 0, 2, 1}, {-1, 0}));
                         }),
                         "fall off");
    }
};

TESSERA_SUITE(EditTest)

} // namespace tessera::test

#include "edit_test.moc"
