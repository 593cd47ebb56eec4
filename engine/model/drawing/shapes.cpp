#include "model/drawing/shapes.h"

#include "base/soup.h"

#include "base/errors.h"
#include "base/text.h"

#include <cmath>

namespace tessera {
namespace {

constexpr Index kLongestShape = Index{1} << 20;

void requireDrawable(const Region& box) {
    if (std::max(box.width(), box.height()) > kLongestShape) {
        throw InputError("a shape can span at most " + formatCount(kLongestShape, "cell"));
    }
}

/// How many cells of a row lie outside the ellipse, on each side.
Index ellipseInset(Size size, Index row) {
    const double height = static_cast<double>(2 * row + 1) / static_cast<double>(size.height) - 1;
    const double inset = static_cast<double>(size.width) / 2 * (1 - std::sqrt(1 - height * height));
    const bool middle = std::abs(2 * row + 1 - size.height) <= 1;
    return middle ? 0 : std::min<Index>(std::llround(inset), (size.width - 1) / 2);
}

/// One rectangle for each row that the line passes through.
Shape thinLine(Point from, Point to) {
    const Point delta = to - from;
    const Index length = std::max(std::abs(delta.x), std::abs(delta.y));
    Shape rows{Region::at(from, {1, 1})};
    for (Index step = 1; step <= length; ++step) {
        const auto along = [&](Index distance) {
            return std::llround(static_cast<double>(distance) * shareOf(step, length));
        };
        const Region cell = Region::at(from + Point{along(delta.x), along(delta.y)}, {1, 1});
        if (cell.top == rows.back().top) {
            rows.back() = rows.back().united(cell);
        } else {
            rows.push_back(cell);
        }
    }
    return rows;
}

} // namespace

Region boundsOf(const Shape& shape) {
    Region bounds;
    for (const Region& part : shape) {
        bounds = bounds.united(part);
    }
    return bounds;
}

Shape lineShape(Point from, Point to, Index diameter) {
    requireDrawable(Region::spanning(from, to));
    const Shape brush = ellipseShape(Region::centred({diameter, diameter}), true);
    // The swept area is convex, so each of its rows is one run.
    const Index top = std::min(from.y, to.y) + brush.front().top;
    Shape rows(std::abs(to.y - from.y) + diameter);
    for (const Region& run : thinLine(from, to)) {
        for (const Region& bristles : brush) {
            const Index y = run.top + bristles.top;
            Region& row = rows[y - top];
            row = row.united({run.left + bristles.left, y, run.right - 1 + bristles.right, y + 1});
        }
    }
    return rows;
}

Shape sprayShape(Point from, Point to, Index diameter, std::uint64_t seed) {
    const Soup mist{0.1, seed};
    Shape drops;
    for (const Region& row : lineShape(from, to, diameter)) {
        for (Index x = row.left; x < row.right; ++x) {
            if (((mist.cells(wordOf(x), row.top) >> bitOf(x)) & 1U) != 0) {
                drops.push_back(Region::at({x, row.top}, {1, 1}));
            }
        }
    }
    return drops;
}

Shape rectangleShape(const Region& box, bool filled) {
    if (filled) {
        return {box};
    }
    return {{box.left, box.top, box.right, box.top + 1},
            {box.left, box.bottom - 1, box.right, box.bottom},
            {box.left, box.top, box.left + 1, box.bottom},
            {box.right - 1, box.top, box.right, box.bottom}};
}

Shape ellipseShape(const Region& box, bool filled) {
    requireDrawable(box);
    Shape rows;
    const Index last = box.height() - 1;
    for (Index row = 0; row <= last; ++row) {
        const Index fromEnd = std::min(row, last - row);
        const Index inset = ellipseInset(box.size(), fromEnd);
        const Region whole{box.left + inset, box.top + row, box.right - inset, box.top + row + 1};
        if (filled || fromEnd == 0) {
            rows.push_back(whole);
        } else {
            // Each end reaches as far as the narrower row beside it.
            const Index length = std::max<Index>(1, ellipseInset(box.size(), fromEnd - 1) - inset);
            rows.push_back({whole.left, whole.top, whole.left + length, whole.bottom});
            rows.push_back({whole.right - length, whole.top, whole.right, whole.bottom});
        }
    }
    return rows;
}

} // namespace tessera
