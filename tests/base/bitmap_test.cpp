#include "kinds/automata/cells/bitmap.h"
#include "support/checks.h"

namespace tessera::test {

class BitmapTest : public QObject {
    Q_OBJECT

private slots:
    void movingKeepsEveryCell() {
        Dice dice(1);
        for (int trial = 0; trial < 50; ++trial) {
            Bitmap cells(dice.regionNear(Region::centred({100, 4})));
            cells.update(cells.region(),
                         [](CellWord, Index word, Index y, int) { return Soup{}.cells(word, y); });
            const Point offset{dice.between(-130, 130), dice.between(-5, 5)};
            const Bitmap moved = cells.moved(offset);
            QCOMPARE(moved.population(), cells.population());
            for (Index x = cells.region().left - 1; x <= cells.region().right; ++x) {
                const Point cell{x, cells.region().top};
                QCOMPARE(moved.get(cell + offset), cells.get(cell));
            }
        }
    }

    void findsRunsAndBoundsAcrossWords() {
        Bitmap cells(Region{-100, -2, 100, 2});
        cells.fill({-70, 0, 65, 1});
        QCOMPARE(cells.liveBounds(), (Region{-70, 0, 65, 1}));
        QCOMPARE(cells.findOtherThan({-100, 0}, 0), -70);
        QCOMPARE(cells.find({-70, 0}, 0), 65);
        QCOMPARE(cells.findOtherThan({65, 0}, 0), 100);
    }

    void piecesCoverARegionOnce() {
        for (const Size size : {Size{9000, 9000}, Size{100'000'000, 3}}) {
            const Region whole = Region::centred(size);
            double area = 0;
            Region covered;
            for (const Region& piece : piecesOf(whole)) {
                area += piece.size().area();
                covered = covered.united(piece);
            }
            QCOMPARE(area, size.area());
            QCOMPARE(covered, whole);
        }
    }

    void soupHasItsDensity() {
        for (const double density : {0.0, 0.01, 0.37, 0.5, 1.0}) {
            Bitmap cells(Region::centred({1000, 1000}));
            cells.update(cells.region(), [&](CellWord, Index word, Index y, int) {
                return Soup{density, 9}.cells(word, y);
            });
            const double deviation = std::sqrt(1e6 * density * (1 - density));
            QVERIFY(std::abs(static_cast<double>(cells.population()) - 1e6 * density) <=
                    4 * deviation);
        }
    }
};

TESSERA_SUITE(BitmapTest)

} // namespace tessera::test

#include "bitmap_test.moc"
