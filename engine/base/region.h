#pragma once

#include <algorithm>
#include <cstdint>

namespace tessera {

/// Every coordinate, size and count of cells. x grows rightwards and y downwards.
using Index = std::int64_t;

/// The limit on coordinates. Within it they are exact in a double, and their sums never overflow.
inline constexpr Index kCoordinateLimit = Index{1} << 48;

/// Rounds towards minus infinity. The divisor must be positive.
constexpr Index floorDiv(Index value, Index divisor) {
    return value / divisor - (value % divisor < 0 ? 1 : 0);
}

constexpr Index floorMod(Index value, Index divisor) {
    return value - floorDiv(value, divisor) * divisor;
}

constexpr Index ceilDiv(Index value, Index divisor) {
    return -floorDiv(-value, divisor);
}

constexpr double shareOf(Index part, Index whole) {
    return whole == 0 ? 1 : static_cast<double>(part) / static_cast<double>(whole);
}

struct Point {
    Index x = 0;
    Index y = 0;

    constexpr bool operator==(const Point&) const = default;
    constexpr Point operator+(Point other) const { return {x + other.x, y + other.y}; }
    constexpr Point operator-(Point other) const { return {x - other.x, y - other.y}; }
};

struct Size {
    Index width = 0;
    Index height = 0;

    constexpr bool operator==(const Size&) const = default;
    /// The number of cells. A double, so that an absurd size cannot overflow it.
    constexpr double area() const {
        return static_cast<double>(width) * static_cast<double>(height);
    }
};

/// A rectangle of cells. `right` and `bottom` lie just outside it.
struct Region {
    Index left = 0;
    Index top = 0;
    Index right = 0;
    Index bottom = 0;

    static constexpr Region at(Point origin, Size size) {
        return {origin.x, origin.y, origin.x + size.width, origin.y + size.height};
    }
    /// Where Golly puts a bounded grid of this size.
    static constexpr Region centred(Size size) {
        return at({-(size.width / 2), -(size.height / 2)}, size);
    }
    /// The smallest region that holds both cells.
    static constexpr Region spanning(Point first, Point second) {
        return at(first, {1, 1}).united(at(second, {1, 1}));
    }

    constexpr bool operator==(const Region&) const = default;
    constexpr Index width() const { return right - left; }
    constexpr Index height() const { return bottom - top; }
    constexpr Point origin() const { return {left, top}; }
    constexpr Point centre() const { return {left + width() / 2, top + height() / 2}; }
    constexpr Size size() const { return {width(), height()}; }
    constexpr bool empty() const { return right <= left || bottom <= top; }

    constexpr bool contains(Point cell) const {
        return cell.x >= left && cell.x < right && cell.y >= top && cell.y < bottom;
    }
    constexpr bool contains(const Region& other) const {
        return other.empty() || intersected(other) == other;
    }
    constexpr Region intersected(const Region& other) const {
        const Region common{std::max(left, other.left), std::max(top, other.top),
                            std::min(right, other.right), std::min(bottom, other.bottom)};
        return common.empty() ? Region{} : common;
    }
    constexpr Region united(const Region& other) const {
        if (empty() || other.empty()) {
            return empty() ? other : *this;
        }
        return {std::min(left, other.left), std::min(top, other.top), std::max(right, other.right),
                std::max(bottom, other.bottom)};
    }
    constexpr Region grown(Index margin) const {
        return {left - margin, top - margin, right + margin, bottom + margin};
    }
    constexpr Region moved(Point offset) const { return at(origin() + offset, size()); }
    constexpr Region transposed() const { return {top, left, bottom, right}; }
};

} // namespace tessera
