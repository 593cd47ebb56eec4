#include "base/choice.h"
#include "base/files.h"
#include "pictures.h"
#include "support/checks.h"

namespace tessera::test {

class ShotTest : public QObject {
    Q_OBJECT

    static Pixels saved(Simulation& simulation, const Shot& shot) {
        const TemporaryFolder folder;
        saveImage(simulation, simulation.as<GridSimulation>()->extent(), shot,
                  folder.path() / "shot.png");
        return readPng(folder.path() / "shot.png");
    }

    /// The smallest region that holds every pixel of the colour.
    static Region boundsOf(const Pixels& picture, Colour colour) {
        Region bounds;
        for (Index y = 0; y < picture.size.height; ++y) {
            for (Index x = 0; x < picture.size.width; ++x) {
                if (picture.at({x, y}) == colour) {
                    bounds = bounds.united(Region::at({x, y}, {1, 1}));
                }
            }
        }
        return bounds;
    }

    static Pixels captionAlone(Index generation, Size size) {
        const Region extent = Region::centred({8, 8});
        const auto simulation = soupOn(extent);
        simulation->as<GridSimulation>()->fill(extent, Soup{.density = 0});
        simulation->setGeneration(generation);
        return saved(*simulation, {.region = extent, .size = size, .caption = true});
    }

private slots:
    void palettesAreChosenByName() {
        QVERIFY(Shot{}.palette.name == "midnight");
        QVERIFY(parseChoice("theme", "Paper", palettes()).name == "paper");
        TESSERA_CONTAINS(errorOf([] { parseChoice("theme", "pink", palettes()); }),
                         "midnight, paper, ember, mono, colourblind");
    }

    void shadesRunFromDeadToAlive() {
        for (const Palette& palette : palettes()) {
            QCOMPARE(shade(palette, 0), palette.dead);
            QCOMPARE(shade(palette, 255), palette.alive);
        }
        const Palette mono = parseChoice("theme", "mono", palettes());
        QCOMPARE(shade(mono, 1), (Colour{112, 112, 112}));
        QCOMPARE(shade(mono, 64), (Colour{179, 179, 179}));
    }

    void defaultSizeIsAWholeScaleOfTheRegion() {
        const auto sizeFor = [](Size cells) { return pictureSize({Region::centred(cells)}); };
        QCOMPARE(sizeFor({100, 50}), (Size{1200, 600}));
        QCOMPARE(sizeFor({1280, 1024}), (Size{1280, 1024}));
        QCOMPARE(sizeFor({1281, 10}), (Size{641, 5}));
        QCOMPARE(sizeFor({65536, 65536}), (Size{1024, 1024}));
        QCOMPARE(sizeFor({kCoordinateLimit, 1}), (Size{1280, 1}));
    }

    void refusesImpossibleShots() {
        const Region region = Region::centred({8, 8});
        QCOMPARE(pictureSize({region, Size{8192, 1}}), (Size{8192, 1}));
        TESSERA_CONTAINS(errorOf([&] { pictureSize({region, Size{8193, 1}}); }), "8192");
        TESSERA_CONTAINS(errorOf([&] { pictureSize({region, Size{5, 0}}); }), "5x0");
        TESSERA_CONTAINS(errorOf([] { pictureSize({}); }), "empty");
        TESSERA_CONTAINS(errorOf([] { pictureSize({Region{}.grown(INT64_MAX)}); }), "too far");
    }

    void centresTheRegionAndMarksTheOutside() {
        const auto simulation = soupOn(Region::centred({40, 30}));
        for (const Palette& palette : palettes()) {
            for (const Point origin : {Point{-10, -5}, {-27, -19}, {11, 9}, {500, 500}}) {
                const Shot shot{Region::at(origin, {20, 10}), Size{71, 50}, palette};
                QCOMPARE(saved(*simulation, shot),
                         expectedPicture(*simulation, shot, {71, 50}, {5, 10}, 3));
            }
        }
        const Shot unmagnified{Region::centred({50, 20}), Size{53, 60}};
        QCOMPARE(saved(*simulation, unmagnified),
                 expectedPicture(*simulation, unmagnified, {53, 60}, {1, 20}, 1));
    }

    void reductionShowsEveryDensityExactly() {
        // Block n of 16x16 cells holds n live ones.
        const Region extent = Region::at({-3, 7}, {Index{257} * 16, 16});
        Bitmap cells(extent);
        for (Index block = 0; block <= 256; ++block) {
            for (Index cell = 0; cell < block; ++cell) {
                cells.set(extent.origin() + Point{block * 16 + cell % 16, cell / 16});
            }
        }
        const auto simulation = soupOn(extent);
        simulation->as<GridSimulation>()->write(cells);
        for (const Palette& palette : palettes()) {
            const Pixels picture = saved(*simulation, {extent.grown(16), Size{259, 3}, palette});
            for (Index block = 0; block <= 256; ++block) {
                const auto sample = static_cast<std::uint8_t>(ceilDiv(block * 255, 256));
                QCOMPARE(picture.at({block + 1, 1}), shade(palette, sample));
                QCOMPARE(picture.at({block + 1, 2}), palette.outside);
            }
            QCOMPARE(picture.at({0, 1}), palette.outside);
            QCOMPARE(picture.at({258, 1}), palette.outside);
        }
    }

    void aSmallGridShowsInAVastRegion() {
        const auto simulation = soupOn(Region::at({1, 1}, {16, 16}));
        const Shot shot{Region{}.grown(kCoordinateLimit), Size{4, 4}};
        const Pixels picture = saved(*simulation, shot);
        QCOMPARE(std::ranges::count(picture.colours, shot.palette.outside), 15);
        QVERIFY(picture.at({2, 2}) != shot.palette.outside);
    }

    void captionSitsInTheCornerAndGrowsWithThePicture() {
        const Colour lettering = palettes().front().alive;
        QCOMPARE(boundsOf(captionAlone(1234, {320, 320}), lettering),
                 Region::at({3, 310}, {84, 8}));
        QCOMPARE(boundsOf(captionAlone(1234, {640, 640}), lettering),
                 Region::at({6, 620}, {168, 16}));
    }

    void captionTellsDigitsApartEvenInANarrowPicture() {
        std::vector<Pixels> seen;
        for (Index digit = 0; digit <= 9; ++digit) {
            Pixels picture = captionAlone(digit, {16, 16});
            QVERIFY(std::ranges::find(seen, picture) == seen.end());
            seen.push_back(std::move(picture));
        }
        QCOMPARE(captionAlone(INT64_MAX, {1, 1}).size, (Size{1, 1}));
    }

    void failedSaveNamesTheFile() {
        const TemporaryFolder folder;
        const Region extent = Region::centred({8, 8});
        TESSERA_CONTAINS(errorOf<Error>([&] {
                             saveImage(*soupOn(extent), extent, {extent},
                                       folder.path() / "absent/shot.png");
                         }),
                         "absent/shot.png: No such file");
    }
};

TESSERA_SUITE(ShotTest)

} // namespace tessera::test

#include "shot_test.moc"
