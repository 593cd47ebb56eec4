#pragma once

#include "base/region.h"

#include <array>

namespace tessera {

inline constexpr int kAxes = 3;

/// x, y and z.
using Triple = std::array<Index, kAxes>;

/// Evenly spaced cells of a field: by default, all that lie in a box.
struct Box {
    Triple first{};
    Triple count{};
    Index spacing = 1;

    constexpr bool operator==(const Box&) const = default;
    constexpr Index cells() const { return count[0] * count[1] * count[2]; }
    constexpr Index end(int axis) const { return first[axis] + count[axis] * spacing; }

    /// The cells of this box that lie inside `solid`, whose spacing must be 1.
    constexpr Box within(const Box& solid) const {
        Box part{.spacing = spacing};
        for (int axis = 0; axis < kAxes; ++axis) {
            const auto before = [&](Index position) {
                return std::clamp<Index>(ceilDiv(position - first[axis], spacing), 0, count[axis]);
            };
            part.first[axis] = first[axis] + before(solid.first[axis]) * spacing;
            part.count[axis] = before(solid.end(axis)) - before(solid.first[axis]);
        }
        return part;
    }

    /// The same box, with its coordinates counted from `origin`.
    constexpr Box from(const Triple& origin) const {
        return {{first[0] - origin[0], first[1] - origin[1], first[2] - origin[2]}, count, spacing};
    }

    /// Where a part of this box lies among its cells, if those are packed together.
    constexpr Box placeOf(const Box& part) const {
        const Triple offset = part.from(first).first;
        return {{offset[0] / spacing, offset[1] / spacing, offset[2] / spacing}, part.count};
    }
};

/// The cells of a field.
struct FieldShape {
    /// The number of cells along each axis. It is 1 along an axis that the field lacks.
    Triple size{1, 1, 1};
    std::array<bool, kAxes> has{};

    bool operator==(const FieldShape&) const = default;
    Box box() const { return {{}, size}; }
    Index cells() const { return box().cells(); }
};

constexpr Box boxOf(const Region& region) {
    return {{region.left, region.top, 0}, {region.width(), region.height(), 1}};
}

/// The rectangle that a box covers when seen along z.
constexpr Region regionOf(const Box& box) {
    return {box.first[0], box.first[1], box.end(0), box.end(1)};
}

} // namespace tessera
