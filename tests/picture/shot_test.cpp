#include "base/choice.h"
#include "base/files.h"
#include "pictures.h"
#include "support/checks.h"
#include "support/models.h"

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
                // An age theme has more shades than a picture has colours.
                QVERIFY(palette.aged || picture.at({block + 1, 1}) == shade(palette, sample));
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
        const Region small = boundsOf(captionAlone(1234, {440, 440}), lettering);
        const Region large = boundsOf(captionAlone(1234, {1320, 1320}), lettering);
        QVERIFY(!small.empty() && Region::at({0, 420}, {150, 20}).contains(small));
        QVERIFY(Region::at({0, 1260}, {450, 60}).contains(large) &&
                large.width() > 2 * small.width());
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

    void manyStatesKeepTheirColoursFromAfar() {
        const Region extent = Region::at({}, {64, 16});
        const Automaton model = automaton("345/2/4", {extent});
        Bitmap cells(extent);
        for (State state = 1; state < 4; ++state) {
            cells.fill(Region::at({Index{16} * state, 0}, {16, 16}), state);
        }
        cells.set({15, 15}, 2);
        const auto simulation = model.instantiate(kTextbook);
        simulation->expect<GridSimulation>().write(cells);
        const Pixels picture =
            saved(*simulation, {.region = extent, .size = Size{8, 2}, .states = model.states()});
        const std::vector<Colour> colours = stateColours(palettes().front(), model.states());
        for (Index state = 0; state < 4; ++state) {
            QCOMPARE(picture.at({2 * state, 0}), colours[state]);
        }
        const Colour lone = picture.at({1, 1});
        QVERIFY(lone != colours[0] && lone.red > lone.blue && colours[2].red > colours[2].blue &&
                lone.red < colours[2].red);
    }

    void aCameraGlidesBetweenKeyframesAndComesRoundATorus() {
        std::vector<Keyframe> keyframes;
        setKeyframe(keyframes, {110, {90, 0, 1000, 500}});
        setKeyframe(keyframes, {10, {0, 0, 10, 5}});
        QCOMPARE(poseAt(keyframes, 0), keyframes.front().pose);
        QCOMPARE(poseAt(keyframes, 500), keyframes.back().pose);
        QCOMPARE(poseAt(keyframes, 60).width, 100.0);
        QCOMPARE(poseAt(keyframes, 59, 1), poseAt(keyframes, 60));
        QVERIFY(poseAt(keyframes, 11).width < 10.02 && poseAt(keyframes, 109).width > 998);
        const Track track{0.25, -0.5, 8, Region::centred({20, 20})};
        QCOMPARE(track.moved({5, 0, 4, 4}, 32), (Pose{-9, 8, 4, 4}));
    }

    void aPoseFillsThePictureAtAnyScale() {
        const auto simulation = soupOn(Region::centred({90, 90}));
        const Bitmap cells = simulation->as<GridSimulation>()->read(Region::centred({90, 90}));
        const Shot shot{.region = cells.region(),
                        .size = Size{100, 60},
                        .keyframes = {{0, {3.3, -7.1, 37, 9}}}};
        const Pixels picture = saved(*simulation, shot);
        for (Index y = 0; y < 60; ++y) {
            for (Index x = 0; x < 100; ++x) {
                const auto cell = [](double middle, Index pixels) {
                    return static_cast<Index>(
                        std::floor(middle + 0.37 * (static_cast<double>(pixels) + 0.5)));
                };
                QCOMPARE(picture.at({x, y}), cells.get({cell(3.3, x - 50), cell(-7.1, y - 30)}) != 0
                                                 ? shot.palette.alive
                                                 : shot.palette.dead);
            }
        }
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
#include <cmath>
