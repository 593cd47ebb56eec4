#include "kinds/automata/editing/edit.h"
#include "kinds/stencils/field_edit.h"
#include "picture/palette.h"
#include "stencil_models.h"

namespace tessera::test {

class FieldPictureTest : public QObject {
    Q_OBJECT

    using Levels = std::vector<std::uint8_t>;

    static Levels pictureOf(const Fields& fields, const Viewport& viewport) {
        Samples samples;
        fields->sample(viewport, Residence::Host, samples);
        return samples.host;
    }
    static Fields cube(const Execution& execution = {Backend::Reference}) {
        return started({"a", "grid 3, 4, 5 field a: i32 = x + 10 * y + 50 * z step { a = a }"},
                       execution);
    }
    static constexpr ValueRange kOneForOne{0, kTopLevel};

private slots:
    void aSliceShowsItsCells() {
        const Fields fields = cube();
        QCOMPARE(pictureOf(fields, {{1, 2}, {2, 2}, 1, {.position = 1, .range = kOneForOne}}),
                 (Levels{71, 72, 81, 82}));
        QCOMPARE(
            pictureOf(fields, {{1, 2}, {2, 2}, 1, {.axis = 1, .position = 3, .range = kOneForOne}}),
            (Levels{131, 132, 181, 182}));
        QCOMPARE(
            pictureOf(fields, {{0, 0}, {2, 3}, 2, {.axis = 0, .position = 1, .range = kOneForOne}}),
            (Levels{1, 21, 101, 121, 201, 221}));
    }

    void theAutomaticRangeIsThatOfTheWholeField() {
        Samples samples;
        cube()->sample({{}, {1, 1}}, Residence::Host, samples);
        QCOMPARE(samples.range, (ValueRange{0, 232}));
        cube()->sample({{}, {1, 1}, 1, {.colours = ColourMap::CoolWarm}}, Residence::Host, samples);
        QCOMPARE(samples.range, (ValueRange{-232, 232}));
        QCOMPARE(samples.host, Levels{127});
    }

    void aLineIsShownAsAProfile() {
        const Fields line =
            started({"a", "grid 3 field a: f32 = x step { a = a }"}, {Backend::Reference});
        QCOMPARE(pictureOf(line, {{0, 4}, {3, 1}}), (Levels{kBackdropSample, 127, kTopLevel}));
    }

    void aVolumeTurnsWithItsCamera() {
        const Fields block = started(
            {"a", "grid 20, 20, 20 field a: f32 = x > 11 and y < 8 and z < 8 step { a = a }"},
            {Backend::Reference});
        const auto brightQuarters = [&](const Orbit& orbit) {
            const Levels levels = pictureOf(block, {{}, {64, 64}, 128, {.orbit = orbit}});
            std::string marks = levels.front() == kBackdropSample ? "" : "no backdrop";
            for (const Point at : {Point{22, 22}, {42, 22}, {22, 42}, {42, 42}}) {
                marks += levels.at(at.y * 64 + at.x) > 240 ? 'o' : '.';
            }
            return marks;
        };
        QCOMPARE(brightQuarters({0, 0}), std::string(".o.."));
        QCOMPARE(brightQuarters({180, 0}), std::string("o..."));
        QCOMPARE(brightQuarters({0, 90}), std::string("...o"));
    }

    void aGpuMakesTheSamePictures() {
        if (!gpu().available()) {
            QSKIP(gpu().problem.c_str());
        }
        const SourceText source("a", "grid 300, 21, 30 field a: f32 = random() - 0.3 field b: u8 "
                                     "along x, z = x field c: f64 = x * z step { a = a[1, 0, 0] }");
        const Fields slow = started(source, {Backend::Reference});
        const Fields fast = started(source, {Backend::Cuda});
        for (Index layer = 0; layer < 3; ++layer) {
            for (const Viewport& viewport :
                 {Viewport{{-5, -3}, {110, 20}, 3, {layer, 1, 4}},
                  Viewport{{}, {128, 128}, 64, {layer, 2, 0, Orbit{}}}}) {
                QCOMPARE(pictureOf(fast, viewport), pictureOf(slow, viewport));
            }
        }
    }

    void paintGoesIntoTheSlice() {
        const Fields fields = cube();
        paintEdit(fields->schema(), {.axis = 0, .position = 2}, {{3, 3, 9, 9}}, -7.4)
            .apply(*fields);
        const std::vector<double> cells = cellsOf(fields, "a");
        QCOMPARE(std::ranges::count(cells, -7), 2);
        QCOMPARE(fields->valueAt(0, {2, 3, 4}), -7.0);
        QCOMPARE(errorOf([&] {
                     paintEdit(fields->schema(), {}, {{0, 0, 1, 1}}, 3e9).apply(*fields);
                 }),
                 "a field of i32 cannot hold 3000000000");
    }

    void sequentialColoursGrowEvenlyLighter() {
        const auto lightness = [](const StateStyle& style) {
            const auto linear = [](int channel) {
                return std::pow((channel / 255.0 + 0.055) / 1.055, 2.4);
            };
            const auto [red, green, blue] = style.colour.value();
            return 116 * std::cbrt(0.2126 * linear(red) + 0.7152 * linear(green) +
                                   0.0722 * linear(blue)) -
                   16;
        };
        for (const ColourMap map : {ColourMap::Viridis, ColourMap::Inferno, ColourMap::Grey}) {
            const std::vector<StateStyle> styles =
                levelStyles({.colours = map}, palettes().front());
            for (int level = 20; level < kTopLevel; ++level) {
                TESSERA_NEAR(lightness(styles[level]),
                             std::lerp(lightness(styles[20]), lightness(styles[kTopLevel]),
                                       shareOf(level - 20, kTopLevel - 20)),
                             5);
            }
        }
    }
};

TESSERA_SUITE(FieldPictureTest)

} // namespace tessera::test

#include "picture_test.moc"
