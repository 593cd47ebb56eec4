#include "picture/afterglow.h"

#include <cmath>

namespace tessera {

std::optional<Point> offsetWithin(const Viewport& earlier, const Viewport& later) {
    const Point cells = later.origin - earlier.origin;
    const Index stride = later.stride;
    const bool agree = earlier.stride == stride && cells.x % stride == 0 && cells.y % stride == 0 &&
                       !earlier.cells().intersected(later.cells()).empty();
    return agree ? std::optional(Point{cells.x / stride, cells.y / stride}) : std::nullopt;
}

Afterglow Afterglow::followedBy(const Samples& samples, const BigCount& later) const {
    const Size size = samples.viewport.size;
    Afterglow next{samples.viewport, later, std::vector<std::uint8_t>(samples.host.size())};
    if (const auto offset = offsetWithin(viewport, samples.viewport);
        offset && later >= generation) {
        const Region kept = Region::at(*offset, size).intersected(Region::at({}, viewport.size));
        for (Index y = kept.top; y < kept.bottom; ++y) {
            std::copy_n(&levels[y * viewport.size.width + kept.left], kept.width(),
                        &next.levels[(y - offset->y) * size.width + kept.left - offset->x]);
        }
    }
    const int step = later > generation ? 1 : 0;
    // By the old level: the new one of a dead sample, and of a live one.
    std::array<std::array<std::uint8_t, 2>, kOldest + 1> table{};
    for (int level = 0; level <= kOldest; ++level) {
        const int dead =
            level >= kNewborn ? step * kJustDied : std::max(level - step, std::min(level, 1));
        table[level] = {static_cast<std::uint8_t>(dead),
                        static_cast<std::uint8_t>(std::clamp(level + step, kNewborn, kOldest))};
    }
    std::ranges::transform(
        next.levels, samples.host, next.levels.begin(),
        [&](std::uint8_t level, std::uint8_t sample) { return table[level][sample != 0 ? 1 : 0]; });
    return next;
}

std::vector<Colour> glowColours(const Palette& palette) {
    constexpr double kPersistence = 0.88;
    const Colour visited = palette.visited.value_or(palette.dead);
    std::vector<Colour> colours{palette.dead, visited};
    for (int level = 2; level <= Afterglow::kJustDied; ++level) {
        colours.push_back(mixedColour(visited, palette.trail,
                                      std::pow(kPersistence, Afterglow::kNewborn - level)));
    }
    for (int level = Afterglow::kNewborn; level <= Afterglow::kOldest; ++level) {
        const double age =
            shareOf(level - Afterglow::kNewborn, Afterglow::kOldest - Afterglow::kNewborn);
        colours.push_back(
            mixedColour(palette.alive, palette.aged.value_or(palette.alive), std::sqrt(age)));
    }
    return colours;
}

} // namespace tessera
