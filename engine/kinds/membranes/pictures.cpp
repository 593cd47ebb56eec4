#include "kinds/membranes/pictures.h"

#include "kinds/membranes/families/family.h"

#include <fmt/format.h>

#include <bit>
#include <cmath>

namespace tessera::membrane {
namespace {

/// More would hide the picture.
constexpr Index kMostRings = 32;

/// With a family that lacks it, the solutions give way to the objects.
Picture shownBy(const MembraneSimulation& simulation, Picture asked) {
    return asked == Picture::Solutions && simulation.family() == nullptr ? Picture::Objects : asked;
}

Tiling tilingOf(const MembraneSimulation& simulation, Picture picture) {
    Tiling tiling{frameOf(picture).size()};
    if (picture == Picture::Carpet) {
        // It grows into a width that doubles now and then.
        tiling.membranes = simulation.carpet().steps();
        tiling.perBand = std::max<Index>(16, std::bit_ceil(static_cast<Word>(tiling.membranes)));
        tiling.lists = std::max<Index>(1, std::ssize(simulation.system().rules));
    } else if (picture == Picture::Solutions) {
        const Index divisions = simulation.family()->divisions();
        tiling.membranes = simulation.view().membranes() - kFirstLeaf;
        tiling.perBand = Index{1} << ceilDiv(divisions, 2);
        tiling.bands = Index{1} << divisions / 2;
    } else {
        // As many bands as make the cells about square.
        tiling.membranes = simulation.view().membranes();
        tiling.lists = std::max<Index>(1, std::ssize(simulation.view().holders()));
        tiling.gap = 1 + tiling.lists / 12;
        const double bands = std::sqrt(shareOf(tiling.membranes, tiling.lists + tiling.gap) *
                                       shareOf(tiling.frame.height, tiling.frame.width));
        tiling.perBand = ceilDiv(tiling.membranes, std::max<Index>(1, std::llround(bands)));
        tiling.bands = ceilDiv(tiling.membranes, tiling.perBand);
    }
    return tiling;
}

Point firstMiddleOf(const Viewport& viewport) {
    return viewport.origin + Point{viewport.stride / 2, viewport.stride / 2};
}

/// The samples that show one of a tiling's cells: at least one, even if it is smaller.
Region samplesShowing(const Tiling& tiling, Point cell, const Viewport& viewport) {
    const Point middle = firstMiddleOf(viewport);
    const auto edges = [&](Index number, Index count, Index length, Index first) {
        const auto edge = [&](Index before) {
            return ceilDiv(ceilDiv(before * length, count) - first, viewport.stride);
        };
        const Index end = edge(number + 1);
        return std::pair(edge(number) < end ? edge(number) : end - (number > 0 ? 1 : 0),
                         edge(number) < end || number > 0 ? end : end + 1);
    };
    const auto [left, right] = edges(cell.x, tiling.perBand, tiling.frame.width, middle.x);
    const auto [top, bottom] = edges(cell.y, tiling.lines(), tiling.frame.height, middle.y);
    return {left, top, right, bottom};
}

std::vector<std::uint8_t> paintCarpet(const Carpet& carpet, const Tiling& tiling,
                                      const Viewport& viewport) {
    constexpr double kLowestLevel = 90;
    const Region all = Region::at({}, viewport.size);
    std::vector<std::uint8_t> samples(viewport.sampleCount(), kBackdropSample);
    const auto change = [&](const Region& region, const auto& levelAfter) {
        const Region area = region.intersected(all);
        for (Index y = area.top; y < area.bottom; ++y) {
            const auto line = std::span(samples).subspan(y * all.width() + area.left, area.width());
            std::ranges::transform(line, line.begin(), levelAfter);
        }
    };
    if (carpet.steps() == 0) {
        return samples;
    }
    change(samplesShowing(tiling, {}, viewport)
               .united(samplesShowing(tiling, {carpet.steps() - 1, tiling.lists - 1}, viewport)),
           [](std::uint8_t) { return std::uint8_t{0}; });

    const auto stepAt = [&](Index x) {
        return 1 +
               std::clamp<Index>(x, 0, tiling.frame.width) * tiling.perBand / tiling.frame.width;
    };
    const double perDoubling =
        (kTopLevel - kLowestLevel) / std::log2(std::max(2.0, static_cast<double>(carpet.height())));
    const Region seen = viewport.cells().grown(viewport.stride);
    for (const auto& [step, rule, count] :
         carpet.entriesOf(stepAt(seen.left), stepAt(seen.right))) {
        const auto level = static_cast<std::uint8_t>(
            std::lround(kLowestLevel + perDoubling * std::log2(static_cast<double>(count))));
        change(samplesShowing(tiling, {step - 1, rule}, viewport),
               [level](std::uint8_t old) { return std::max(old, level); });
    }
    return samples;
}

/// Round solutions that are too small to see.
std::vector<Point> ringsFor(std::span<const Index> solutions, const Tiling& tiling,
                            const Viewport& viewport) {
    std::vector<Point> rings;
    for (const Index leaf : std::ssize(solutions) <= kMostRings ? solutions : solutions.first(0)) {
        const Region shown =
            samplesShowing(tiling, {leaf % tiling.perBand, leaf / tiling.perBand}, viewport);
        if (shown.width() < PaintSums::kRingRadius &&
            Region::at({}, viewport.size).grown(PaintSums::kRingRadius).contains(shown.centre())) {
            rings.push_back(shown.centre());
        }
    }
    return rings;
}

} // namespace

void paintPicture(const MembraneSimulation& simulation, Launcher& launcher,
                  const Viewport& viewport, Residence residence, Samples& samples) {
    const Picture picture = shownBy(simulation, pictureOf(viewport.field));
    const Tiling tiling = tilingOf(simulation, picture);
    samples.viewport = viewport;
    samples.holdsStates = true;
    samples.range = ValueRange{0, kTopLevel};
    if (picture == Picture::Carpet) {
        samples.onDevice = false;
        samples.host = paintCarpet(simulation.carpet(), tiling, viewport);
        return;
    }

    const View& view = simulation.view();
    const bool scored = picture == Picture::Solutions;
    const Score score =
        scored ? simulation.family()->scoreAt(simulation.system(), simulation.carpet().steps())
               : Score{.top = 0};
    TermLists lists = scored ? view.listOf(score) : view.listsOfObjects();
    lists.endList();
    const std::vector<Point> rings =
        scored ? ringsFor(simulation.solutions(), tiling, viewport) : std::vector<Point>();
    launcher.device().sample(viewport.sampleCount(), residence, samples, [&](std::uint8_t* levels) {
        launcher.begin(0);
        launcher.launch(PaintSums{lists.stagedOn(launcher, view.rows()), tiling,
                                  (scored ? kFirstLeaf : 0) - std::ssize(view.outer()),
                                  static_cast<Word>(score.top), launcher.stage(rings),
                                  std::ssize(rings), firstMiddleOf(viewport), viewport.size,
                                  viewport.stride, levels},
                        viewport.sampleCount());
        launcher.finish();
    });
}

std::vector<std::uint8_t> paintWholeCarpet(const MembraneSimulation& simulation, Size size) {
    Tiling tiling = tilingOf(simulation, Picture::Carpet);
    tiling.frame = size;
    tiling.perBand = std::max<Index>(1, tiling.membranes);
    return paintCarpet(simulation.carpet(), tiling, {.size = size});
}

Sight sightAt(const MembraneSimulation& simulation, Picture picture, Point cell) {
    const System& system = simulation.system();
    picture = shownBy(simulation, picture);
    const Point shown =
        frameOf(picture).contains(cell) ? tilingOf(simulation, picture).at(cell) : Point{-1, -1};
    if (shown.x < 0) {
        return {};
    }
    if (picture == Picture::Carpet) {
        const auto entries = simulation.carpet().entriesOf(shown.x + 1, shown.x + 1);
        const auto found = std::ranges::find(entries, shown.y, &Carpet::Entry::rule);
        return {fmt::format("step {}: {} of {}", formatCount(shown.x + 1),
                            formatCount(found != entries.end() ? found->count : 0, "firing"),
                            system.textOf(system.rules[shown.y]))};
    }
    const Index number = shown.x + (picture == Picture::Solutions ? kFirstLeaf : 0);
    if (picture == Picture::Solutions) {
        return {.text = simulation.family()->candidateIn(shown.x), .position = number};
    }
    const Membrane membrane = simulation.view().membraneAt(number);
    std::string text = titleOf(system, number, membrane);
    if (const auto& holders = simulation.view().holders(); !holders.empty()) {
        const Index object = std::next(holders.begin(), shown.y)->first;
        text += fmt::format(": {} of {}", formatCount(membrane.objects[object]),
                            system.objects[object].text());
    }
    return {.text = text, .position = number};
}

std::string titleOf(const System& system, Index number, const Membrane& membrane) {
    if (number == kEnvironment) {
        return "the environment";
    }
    return fmt::format("{} {} (label {}{})", system.isTissue ? "cell" : "membrane",
                       formatCount(number), system.labels[membrane.label],
                       std::array{"", ", +", ", -"}.at(static_cast<Index>(membrane.charge)));
}

} // namespace tessera::membrane
