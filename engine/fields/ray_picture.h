#pragma once

// Pictures of a box from an orbit. Each sample follows a ray through it.

#include "fields/levels.h"

#include <cmath>

namespace tessera {

struct RayPicture {
    using Vector = std::array<float, kAxes>;

    /// In the array's cells: a point on the ray of sample 0, 0, what leads to the next sample
    /// across and down, and a step along a ray.
    Vector corner{};
    Vector across{};
    Vector down{};
    Vector forward{};
    /// A volume's are those of its cells. A surface lies along the first and last, and rises
    /// against the second.
    Vector sides{};
    float outlineWidth = 0;
    Look look = Look::Plain;
    float opacity = 1;
    /// Of an isosurface.
    double level = 0;
    /// Of a surface: the array's axes across and down.
    std::array<int, 2> axes{};

    TESSERA_ANYWHERE std::uint8_t sample(const CellArray& cells, const ValueRange& range,
                                         int column, int row) const {
        Ray ray;
        for (int axis = 0; axis < kAxes; ++axis) {
            ray.start[axis] = corner[axis] + static_cast<float>(column) * across[axis] +
                              static_cast<float>(row) * down[axis];
            const float low = -ray.start[axis] / forward[axis];
            const float high = (sides[axis] - ray.start[axis]) / forward[axis];
            ray.entry = std::max(ray.entry, std::min(low, high));
            ray.exit = std::min(ray.exit, std::max(low, high));
        }
        if (ray.entry >= ray.exit) {
            return kBackdropSample;
        }
        if (look != Look::Surface && isOnOutline(pointOn(ray, ray.entry))) {
            return kOutlineSample;
        }
        if (look == Look::Plain) {
            return throughVolume(cells, range, ray);
        }
        const int found = cells.visit({}, [&]<class Stored>(const Stored* first) {
            const Typed<Stored> typed{first, cells};
            return look == Look::Surface ? onSurface(typed, range, ray, column, row)
                                         : onIsosurface(typed, ray);
        });
        return static_cast<std::uint8_t>(
            found == kBackdropSample && isOnOutline(pointOn(ray, ray.exit)) ? kOutlineSample
                                                                            : found);
    }

private:
    /// The opacity of the greatest values, over the whole length of the volume.
    static constexpr float kDensity = 24;
    static constexpr float kOpaque = 0.01F;
    static constexpr int kHalvings = 7;

    struct Ray {
        Vector start{};
        float entry = -std::numeric_limits<float>::max();
        float exit = std::numeric_limits<float>::max();
    };

    /// Spares the inner loops a choice of type for each cell.
    template <class Stored> struct Typed {
        const Stored* first;
        const CellArray& cells;

        TESSERA_ANYWHERE Index offsetOf(int axis, int position) const {
            return std::clamp(position, 0, static_cast<int>(cells.size[axis]) - 1) *
                   cells.stride[axis];
        }
        TESSERA_ANYWHERE double at(Index offset) const {
            return static_cast<double>(first[offset]);
        }
        TESSERA_ANYWHERE double nearest(const Vector& point) const {
            return at(offsetOf(0, static_cast<int>(point[0])) +
                      offsetOf(1, static_cast<int>(point[1])) +
                      offsetOf(2, static_cast<int>(point[2])));
        }
        /// Linear between the middles of cells. `inner` gives the value at an offset along the
        /// axis.
        template <class Inner>
        TESSERA_ANYWHERE double between(int axis, float position, const Inner& inner) const {
            const float before = std::floor(position - 0.5F);
            const double low = inner(offsetOf(axis, static_cast<int>(before)));
            return low + (inner(offsetOf(axis, static_cast<int>(before) + 1)) - low) *
                             (position - 0.5F - before);
        }
        TESSERA_ANYWHERE double onPlane(const std::array<int, 2>& plane, float x, float y,
                                        Index base = 0) const {
            return between(plane[1], y, [&](Index line) {
                return between(plane[0], x, [&](Index cell) { return at(base + line + cell); });
            });
        }
        TESSERA_ANYWHERE double smooth(const Vector& point) const {
            return between(2, point[2], [&](Index slice) {
                return onPlane({0, 1}, point[0], point[1], slice);
            });
        }
    };

    TESSERA_ANYWHERE Vector pointOn(const Ray& ray, float distance) const {
        return {ray.start[0] + distance * forward[0], ray.start[1] + distance * forward[1],
                ray.start[2] + distance * forward[2]};
    }

    /// Whether a point on the box's surface is near two of its faces.
    TESSERA_ANYWHERE bool isOnOutline(const Vector& point) const {
        int faces = 0;
        for (int axis = 0; axis < kAxes; ++axis) {
            faces += std::min(point[axis], sides[axis] - point[axis]) < outlineWidth ? 1 : 0;
        }
        return faces > 1;
    }

    /// The point between two distances at which the ray first is past something.
    template <class IsPast>
    TESSERA_ANYWHERE Vector crossing(const Ray& ray, float before, float after,
                                     const IsPast& isPast) const {
        for (int halving = 0; halving < kHalvings; ++halving) {
            const float middle = (before + after) / 2;
            (isPast(pointOn(ray, middle)) ? after : before) = middle;
        }
        return pointOn(ray, after);
    }

    /// From 0 to 1, by a lamp above the viewer's left shoulder. Both sides of a face are alike.
    TESSERA_ANYWHERE float lightOn(const Vector& normal) const {
        const auto dot = [&](const Vector& other) {
            return normal[0] * other[0] + normal[1] * other[1] + normal[2] * other[2];
        };
        const float sampleSide = std::sqrt(across[0] * across[0] + across[2] * across[2]);
        const float toLamp =
            0.7F * dot(forward) + (0.45F * dot(across) + 0.55F * dot(down)) / sampleSide;
        const float light = (dot(forward) < 0 ? -toLamp : toLamp) / std::sqrt(dot(normal));
        // A normal of no length gives NaN.
        return light > 0 ? std::min(light, 1.0F) : 0;
    }

    /// The nearest cells find where the level is crossed, at an eighth of the cost of the smooth
    /// values.
    template <class Cells>
    TESSERA_ANYWHERE int onIsosurface(const Cells& cells, const Ray& ray) const {
        const bool isAbove = cells.smooth(pointOn(ray, ray.entry)) > level;
        const auto isPast = [&](const Vector& point) {
            return (cells.smooth(point) > level) != isAbove;
        };
        const auto steps = static_cast<int>(ray.exit - ray.entry) + 1;
        for (int step = 1; step <= steps; ++step) {
            float after = std::min(ray.exit, ray.entry + static_cast<float>(step));
            if ((cells.nearest(pointOn(ray, after)) > level) == isAbove ||
                !isPast(pointOn(ray, after))) {
                continue;
            }
            while (after - 1 > ray.entry && isPast(pointOn(ray, after - 1))) {
                after -= 1;
            }
            const Vector point = crossing(ray, std::max(ray.entry, after - 1), after, isPast);
            return (isAbove ? kIsosurfaceLights : 0) +
                   stepOf(lightOn(slopeAt(cells, point)), kIsosurfaceLights - 1);
        }
        return kBackdropSample;
    }

    /// Scaled so that it fits floats, whatever the field's size.
    template <class Cells>
    static TESSERA_ANYWHERE Vector slopeAt(const Cells& cells, const Vector& point) {
        std::array<double, kAxes> rise{};
        double steepest = 0;
        for (int axis = 0; axis < kAxes; ++axis) {
            Vector ahead = point;
            Vector behind = point;
            ahead[axis] += 1;
            behind[axis] -= 1;
            rise[axis] = cells.smooth(ahead) - cells.smooth(behind);
            steepest = std::max(steepest, std::abs(rise[axis]));
        }
        return {static_cast<float>(rise[0] / steepest), static_cast<float>(rise[1] / steepest),
                static_cast<float>(rise[2] / steepest)};
    }

    /// The surface is the top of a solid, and the slice's first row is at its back.
    template <class Cells>
    TESSERA_ANYWHERE int onSurface(const Cells& cells, const ValueRange& range, const Ray& ray,
                                   int column, int row) const {
        const auto shareAt = [&](float x, float z) {
            return shareOfRange(range, cells.onPlane(axes, x, sides[2] - z));
        };
        const auto isPast = [&](const Vector& point) {
            return point[1] >= (sides[1] - 0.01F) * (1 - shareAt(point[0], point[2]));
        };
        if (const Vector wall = pointOn(ray, ray.entry); wall[1] > 0.01F && isPast(wall)) {
            return LitSample::of(std::clamp(1 - wall[1] / sides[1], 0.0F, 1.0F), 0.2F, column, row);
        }
        const auto steps = static_cast<int>(ray.exit - ray.entry) + 1;
        for (int step = 1; step <= steps; ++step) {
            const float after = std::min(ray.exit, ray.entry + static_cast<float>(step));
            if (isPast(pointOn(ray, after))) {
                const auto [x, y, z] = crossing(ray, std::max(ray.entry, after - 1), after, isPast);
                const Vector normal{sides[1] * (shareAt(x + 1, z) - shareAt(x - 1, z)), 2,
                                    sides[1] * (shareAt(x, z + 1) - shareAt(x, z - 1))};
                return LitSample::of(shareAt(x, z), lightOn(normal), column, row);
            }
        }
        return kBackdropSample;
    }

    /// The share of the range that is drawn as transparent. If most of some scattered cells agree,
    /// as round a drop in a phase field, it is their value. Otherwise it is that of zero, or the
    /// end of the range nearest to zero.
    static TESSERA_ANYWHERE float clearShare(const CellArray& cells, const ValueRange& range) {
        constexpr float kAlike = 0.02F;
        constexpr int kProbes = 27;
        std::array<float, kProbes> shares{};
        // Boyer and Moore's vote finds the only value that can have a majority.
        float leader = 0;
        int lead = 0;
        for (int number = 0; number < kProbes; ++number) {
            // Not from end to end, since a torus's ends are neighbours.
            const auto place = [&](int axis, int third) {
                return cells.size[axis] * (1 + 7 * (third % 3)) / 16;
            };
            const float share = shares[number] = shareOfRange(
                range, cells.value({place(0, number), place(1, number / 3), place(2, number / 9)}));
            leader = lead == 0 ? share : leader;
            lead += std::abs(share - leader) < kAlike ? 1 : -1;
        }
        int alike = 0;
        for (const float share : shares) {
            alike += std::abs(share - leader) < kAlike ? 1 : 0;
        }
        return 3 * alike > 2 * kProbes ? leader : shareOfRange(range, 0);
    }

    /// The mean of the values along a ray, each weighted by how much of it is seen.
    TESSERA_ANYWHERE std::uint8_t throughVolume(const CellArray& cells, const ValueRange& range,
                                                const Ray& ray) const {
        const float clear = clearShare(cells, range);
        const float furthest = std::max(clear, 1 - clear);
        const float longest = std::max(sides[0], std::max(sides[1], sides[2]));
        const float density = opacity * kDensity / (longest * furthest * furthest);
        float seen = 0;
        float through = 1;
        // NOLINTNEXTLINE(*FloatLoopCounter,cert-flp30-c)
        for (float distance = ray.entry; distance < ray.exit && through > kOpaque; distance += 1) {
            const float length = std::min(1.0F, ray.exit - distance);
            const Vector point = pointOn(ray, distance + length / 2);
            Triple cell{};
            for (int axis = 0; axis < kAxes; ++axis) {
                cell[axis] =
                    std::clamp<Index>(static_cast<int>(point[axis]), 0, cells.size[axis] - 1);
            }
            const float share = shareOfRange(range, cells.value(cell));
            const float hidden =
                through * std::min(1.0F, (share - clear) * (share - clear) * density * length);
            seen += hidden * share;
            through -= hidden;
        }
        return through > 0.5F && isOnOutline(pointOn(ray, ray.exit))
                   ? kOutlineSample
                   : levelOf(seen + through * clear);
    }
};

} // namespace tessera
