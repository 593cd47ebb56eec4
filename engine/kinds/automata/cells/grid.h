#pragma once

#include "base/region.h"

#include <array>
#include <optional>
#include <string_view>

namespace tessera {

enum class Edges {
    /// Opposite edges are joined.
    Torus,
    /// Everything outside is dead.
    Plane,
    /// There are none: the grid grows with the pattern.
    Open,
    /// Opposite edges are joined, one pair with a twist.
    Klein,
    /// Both pairs are twisted.
    CrossSurface,
    /// The top is joined to the left, and the bottom to the right. It must be square.
    Sphere,
};

inline constexpr std::array kEdges{Edges::Torus, Edges::Plane,        Edges::Open,
                                   Edges::Klein, Edges::CrossSurface, Edges::Sphere};

constexpr std::string_view nameOf(Edges edges) {
    constexpr std::array kNames{"torus", "plane", "open", "klein", "cross-surface", "sphere"};
    return kNames.at(static_cast<std::size_t>(edges));
}

enum class Axis { None, X, Y };

/// Ends the message about an open pattern whose bounding box does not fit in memory.
inline constexpr std::string_view kSparseAdvice =
    ". If it is too sparse for a dense grid, run it in one process, with --algorithm tiles or hash";

struct Grid {
    /// The grid's cells. Along an endless axis, this only says where a soup and the first view go.
    Region extent;
    Edges edges = Edges::Torus;
    /// Of a torus or a Klein bottle: going off the bottom moves x on by `shift.x`, and going off
    /// the right moves y on by `shift.y`. One of them is zero.
    Point shift;
    /// Of a Klein bottle: the coordinate that is mirrored. Golly marks it with a star.
    Axis twisted = Axis::Y;
    /// Of a torus or a plane: the axis with no ends, which Golly gives a size of 0.
    Axis endless = Axis::None;

    constexpr bool operator==(const Grid&) const = default;
    constexpr bool growsAlong(Axis axis) const { return edges == Edges::Open || endless == axis; }
    constexpr bool grows() const { return growsAlong(Axis::X) || growsAlong(Axis::Y); }
    constexpr bool isPlainTorus() const { return edges == Edges::Torus && shift == Point{}; }
    /// Whether whole copies of the grid, some of them mirrored, fill the plane round it.
    constexpr bool tilesThePlane() const { return edges == Edges::Torus || edges == Edges::Klein; }
    constexpr bool joinsEdges() const { return edges != Edges::Plane && edges != Edges::Open; }

    /// Where cells may lie.
    constexpr Region bounds() const {
        const Region all = Region{}.grown(kCoordinateLimit);
        const Region& across = growsAlong(Axis::X) ? all : extent;
        const Region& down = growsAlong(Axis::Y) ? all : extent;
        return {across.left, down.top, across.right, down.bottom};
    }

    /// The cell that a position stands for, if the edges are joined. On a sphere or a cross-surface
    /// the position must be on the grid or beside it.
    constexpr Point wrapped(Point position) const {
        const Point inside = position - extent.origin();
        return extent.contains(position) ? position : extent.origin() + folded(inside.x, inside.y);
    }

private:
    /// Does the work of `wrapped`, with the position and the result counted from the top-left cell.
    constexpr Point folded(Index u, Index v) const {
        const Index width = extent.width();
        const Index height = extent.height();
        const Index lapsAcross = floorDiv(u, width);
        const Index lapsDown = floorDiv(v, height);
        if (edges == Edges::Torus) {
            return {floorMod(u + shift.x * lapsDown, width),
                    floorMod(v + shift.y * lapsAcross, height)};
        }
        if (edges == Edges::Klein) {
            const bool mirrorU = twisted == Axis::X && lapsDown % 2 != 0;
            const bool mirrorV = twisted == Axis::Y && lapsAcross % 2 != 0;
            return {floorMod(mirrorU ? -1 - shift.x - u : u, width),
                    floorMod(mirrorV ? -1 - shift.y - v : v, height)};
        }
        const Point nearest{std::clamp<Index>(u, 0, width - 1),
                            std::clamp<Index>(v, 0, height - 1)};
        if (lapsAcross != 0 && lapsDown != 0) {
            return nearest;
        }
        if (edges == Edges::Sphere) {
            return {nearest.y, nearest.x};
        }
        return {width - 1 - nearest.x, height - 1 - nearest.y};
    }
};

/// The whole grid, but along an endless side only as far as the live cells reach, if there are any.
constexpr Region wholeOf(const Grid& grid, const Region& live) {
    const Region& across = grid.growsAlong(Axis::X) && !live.empty() ? live : grid.extent;
    const Region& down = grid.growsAlong(Axis::Y) && !live.empty() ? live : grid.extent;
    return {across.left, down.top, across.right, down.bottom};
}

} // namespace tessera
