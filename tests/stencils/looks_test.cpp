#include "fields/levels.h"
#include "kinds/stencils/views/flow_lines.h"
#include "stencil_models.h"

#include <numbers>

namespace tessera::test {

/// Contours, flows, surfaces and histories of fields whose shapes are known.
class LooksTest : public QObject {
    Q_OBJECT

    static constexpr auto kWhirl = R"(grid 60, 60 function r() = sqrt((x - 29.5)^2 + (y - 29.5)^2)
        field a: f32 = r()  field u: f32 = 29.5 - y  field v: f32 = x - 29.5  step { a = a })";
    static constexpr auto kBall = R"(grid 40, 40, 40
        field a: f32 = tanh(10 - sqrt((x - 19.5)^2 + (y - 19.5)^2 + (z - 19.5)^2)) step { a = a })";

    static Fields fieldsOf(const std::string& text, Backend backend = Backend::Reference) {
        return started({"a", text}, {backend});
    }
    static Samples pictureOf(const Fields& fields, const Viewport& viewport) {
        Samples samples;
        fields->sample(viewport, Residence::Host, samples);
        return samples;
    }
    static Viewport inOrbit(const FieldView& view) { return {{}, {128, 128}, 64, view}; }
    static Viewport finely(const FieldView& view) { return {{}, {60, 60}, 1, view, 8}; }

    static std::vector<Stroke> whirlAs(Flow::Marks marks) {
        const Fields fields = fieldsOf(kWhirl);
        const Viewport viewport = finely({.flow = Flow{marks, {1, 2}}});
        return strokesOfFlow(*fields, viewport,
                             projectionOf(fields->schema(), viewport, {}).picture);
    }
    /// The sine of the angle from the radius to the stroke, which is 1 for the whirl's own
    /// direction.
    static double turnOf(const Stroke& stroke) {
        const double x = (stroke.from[0] + stroke.to[0]) / 2 - 240;
        const double y = (stroke.from[1] + stroke.to[1]) / 2 - 240;
        const double dx = stroke.to[0] - stroke.from[0];
        const double dy = stroke.to[1] - stroke.from[1];
        return (x * dy - y * dx) / std::hypot(x, y) / std::hypot(dx, dy);
    }

private slots:
    void theContoursOfAConeAreCircles() {
        const Samples samples = pictureOf(
            fieldsOf(kWhirl), finely({.range = ValueRange{0, 30}, .look = Look::Contours}));
        QCOMPARE(samples.size(), (Size{480, 480}));
        for (Index at = 0; at < std::ssize(samples.host); ++at) {
            const Point pixel{at % 480, at / 480};
            const double radius = std::hypot(static_cast<double>(pixel.x) - 239.5,
                                             static_cast<double>(pixel.y) - 239.5);
            const double away =
                std::abs(radius - 24 * std::clamp(std::round(radius / 24), 1.0, 9.0));
            QVERIFY(samples.host[at] >= LinedSample::kBare ? away < 1.6 : away > 0.3);
        }
    }

    void arrowsPointWithTheFlow() {
        const std::vector<Stroke> strokes = whirlAs(Flow::Marks::Arrows);
        QVERIFY(strokes.size() > 600);
        for (std::size_t shaft = 0; shaft < strokes.size(); shaft += 3) {
            TESSERA_NEAR(turnOf(strokes[shaft]), 1, 1e-3);
            QCOMPARE(strokes[shaft + 1].from, strokes[shaft].to);
        }
    }

    void streamlinesRunRoundAWhirl() {
        const std::vector<Stroke> strokes = whirlAs(Flow::Marks::Streamlines);
        const Index along = std::ranges::count_if(
            strokes, [](const Stroke& stroke) { return turnOf(stroke) > 0.999; });
        // The rest are the barbs of arrowheads.
        QVERIFY(along > 2000 && shareOf(along, std::ssize(strokes)) > 0.94);
        const Samples samples =
            pictureOf(fieldsOf(kWhirl), finely({.flow = Flow{Flow::Marks::Streamlines, {1, 2}}}));
        for (const Stroke& stroke : strokes) {
            const Point pixel{static_cast<Index>(std::floor(stroke.to[0])),
                              static_cast<Index>(std::floor(stroke.to[1]))};
            QVERIFY(!Region::at({}, samples.size()).contains(pixel) ||
                    samples.host[pixel.y * 480 + pixel.x] >= LinedSample::kBare);
        }
    }

    void anIsosurfaceOfABallIsADiscThatIsLitFromTheUpperLeft() {
        for (const double level : {0.0, std::tanh(1.0)}) {
            const std::vector<std::uint8_t> levels =
                pictureOf(fieldsOf(kBall),
                          inOrbit({.orbit = Orbit{0, 0}, .look = Look::Isosurface, .level = level}))
                    .host;
            const auto area = static_cast<double>(std::ranges::count_if(
                levels, [](int sample) { return sample < kIsosurfaceLights; }));
            TESSERA_NEAR(std::sqrt(area / std::numbers::pi) * 40 * std::numbers::sqrt3 / 128,
                         10 - std::atanh(level), 0.25);
            QVERIFY(levels[56 * 128 + 56] > levels[72 * 128 + 72] + 40);
        }
    }

    void aVolumeShowsAPhaseFieldAsABallOfAnyOpacity() {
        const auto middleWith = [](double opacity) {
            const Samples samples =
                pictureOf(fieldsOf(kBall), inOrbit({.orbit = Orbit{0, 0}, .opacity = opacity}));
            return samples.host[64 * 128 + 33] == 0 ? int{samples.host[64 * 128 + 64]} : -1;
        };
        QVERIFY(middleWith(1) > 200);
        TESSERA_NEAR(middleWith(0.02), 52, 10);
    }

    void aSurfaceRisesWithItsValues() {
        // From the front, a ramp is a triangle that rises to the right.
        const Samples samples = pictureOf(fieldsOf("grid 80, 80 field a: f32 = x step { a = a }"),
                                          inOrbit({.orbit = Orbit{0, 0}, .look = Look::Surface}));
        const auto heightAt = [&](Index column) {
            Index height = 0;
            for (Index row = 0; row < 128; ++row) {
                height += samples.host[row * 128 + column] <= kTopLevel ? 1 : 0;
            }
            return static_cast<double>(height) * std::hypot(80, 80, 20) / 128;
        };
        TESSERA_NEAR(heightAt(42), 5, 1);
        TESSERA_NEAR(heightAt(86), 15, 1);
    }

    void aHistoryHasTheWholeRunAndOutlivesASwitch() {
        const std::string text =
            "grid 3 field a: f64 evolve by 0.001 + time / 1000 with euler { a' = 1 }";
        const Viewport viewport{{}, {3, 8}, 1, {.look = Look::SpaceTime}};
        const Fields first = fieldsOf(text);
        pictureOf(first, viewport);
        first->advance(700);
        const Fields second = fieldsOf(text);
        copyState(*first, *second);
        second->advance(2001);
        const Samples samples = pictureOf(second, viewport);
        TESSERA_NEAR(samples.range.value().most, second->time().value(), 1e-9);
        for (Index row = 0; row < 8; ++row) {
            TESSERA_NEAR(samples.host[3 * row], kTopLevel * shareOf(2 * row + 1, 16), 1.5);
        }
    }

    void aGaugeReadsACellOrALine() {
        const Fields fields = fieldsOf(
            "grid 9, 9 spacing 3, 4 field a: f32 = x + 10 * y view b = 2 * a step { a = a }");
        using Points = std::vector<std::pair<double, double>>;
        QCOMPARE(fields->readingOf({{1}, {2, 3}, {2, 3}}).name, "b at 2, 3");
        QCOMPARE(fields->readingOf({{1}, {2, 3}, {2, 3}}).points.at(0).second, 64.0);
        QVERIFY(fields->readingOf({{}, {2, 4}, {2, 3}}).points == (Points{{14, 32}, {18, 42}}));
        QVERIFY(fields->readingOf({{}, {2, 3}, {0, 5}}).points ==
                (Points{{0, 32}, {5, 41}, {10, 50}}));
        QVERIFY(fields->readingOf({{}, {2, 3}, {9, 3}}).points.empty());
    }

    void aGpuMakesTheSamePictures() {
        if (!gpu().available()) {
            QSKIP(gpu().problem.c_str());
        }
        for (const auto& [text, viewport] :
             {std::pair(kWhirl, finely({.look = Look::Contours,
                                .flow = Flow{Flow::Marks::Streamlines, {1, 2}}})),
              {kWhirl, finely({.flow = Flow{Flow::Marks::Arrows, {1, 2}}})},
              {kWhirl, inOrbit({.look = Look::Surface})},
              {kBall, inOrbit({.look = Look::Isosurface})}}) {
            QVERIFY(pictureOf(fieldsOf(text, Backend::Cuda), viewport).host ==
                    pictureOf(fieldsOf(text), viewport).host);
        }
    }
};

TESSERA_SUITE(LooksTest)

} // namespace tessera::test

#include "looks_test.moc"
