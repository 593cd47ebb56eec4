#include "support/checks.h"

#include <fmt/format.h>

namespace tessera {
namespace {

std::string describe(const Region& region) {
    return fmt::format("{}x{} at {},{}", region.width(), region.height(), region.left, region.top);
}

} // namespace

char* toString(const Region& region) {
    return qstrdup(describe(region).c_str());
}

char* toString(const Bitmap& cells) {
    const Region shown = cells.region().intersected(Region::at(cells.region().origin(), {24, 12}));
    std::string text =
        fmt::format("{} alive in {}: ", cells.population(), describe(cells.region()));
    for (Index y = shown.top; y < shown.bottom; ++y) {
        for (Index x = shown.left; x < shown.right; ++x) {
            text += ".o23456789"[std::min<int>(cells.get({x, y}), 9)];
        }
        text += '/';
    }
    return qstrdup(text.c_str());
}

char* toString(const BigCount& count) {
    return qstrdup(count.digits().c_str());
}

char* toString(const Census& census) {
    return qstrdup(fmt::format("{} alive in {}, checksum {:x}", census.population,
                               describe(census.bounds), census.checksum)
                       .c_str());
}

} // namespace tessera

template <> char* QTest::toString(const std::string& text) {
    return qstrdup(text.c_str());
}

namespace tessera::test {

Bitmap drawn(std::string_view rows, Point origin) {
    const auto width = static_cast<Index>(std::min(rows.find('/'), rows.size()));
    Bitmap cells(Region::at(origin, {width, (std::ssize(rows) + 1) / (width + 1)}));
    for (Index index = 0; index < std::ssize(rows); ++index) {
        cells.set(origin + Point{index % (width + 1), index / (width + 1)},
                  rows[index] == 'o' ? 1 : 0);
    }
    return cells;
}

Region Dice::regionNear(const Region& area) {
    const Point inside{between(area.left, area.right - 1), between(area.top, area.bottom - 1)};
    const Region around = area.grown(70);
    return Region::spanning(
        inside, {between(around.left, around.right), between(around.top, around.bottom)});
}

} // namespace tessera::test
