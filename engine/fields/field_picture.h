#pragma once

// Turns cells into samples, in the same way on the host and on a device.

#include "device/field_view.h"
#include "fields/cell_array.h"
#include <cmath>

namespace tessera {

struct FieldPicture {
    enum class Kind { Slice, Profile, Volume, Stretched, Curve };
    using Vector = std::array<float, kAxes>;

    Kind kind = Kind::Slice;
    /// In samples.
    Size size;
    ValueRange range;

    /// Of a slice or a profile: the array's axes across and down, and its cell for sample 0, 0.
    std::array<int, 2> axes{};
    Point firstCell;
    /// Of a profile: the samples from its top to its bottom.
    Index profileRows = 1;

    /// Of a volume, in the array's cells: a point on the ray of sample 0, 0, what leads to the next
    /// sample across and down, and a step along a ray.
    Vector corner{};
    Vector across{};
    Vector down{};
    Vector forward{};
    float outlineWidth = 0;

    /// Of a stretched slice or a curve, in shares of its width and height: where sample 0, 0
    /// starts, and a sample's size.
    std::array<double, 2> firstShare{};
    std::array<double, 2> sampleShare{};

    TESSERA_ANYWHERE std::uint8_t sample(const CellArray& cells, Index column, Index row) const {
        if (kind == Kind::Volume) {
            return alongRay(cells, static_cast<float>(column), static_cast<float>(row));
        }
        if (kind == Kind::Stretched || kind == Kind::Curve) {
            const double x = firstShare[0] + (static_cast<double>(column) + 0.5) * sampleShare[0];
            const double y = firstShare[1] + (static_cast<double>(row) + 0.5) * sampleShare[1];
            return kind == Kind::Curve ? onCurve(cells, x, 1 - y) : stretched(cells, x, y);
        }
        Triple cell{};
        cell[axes[0]] = std::clamp<Index>(firstCell.x + column, 0, cells.size[axes[0]] - 1);
        cell[axes[1]] = std::clamp<Index>(firstCell.y + row, 0, cells.size[axes[1]] - 1);
        const float share = shareOfRange(cells.value(cell));
        const auto height = static_cast<float>(profileRows - 1 - firstCell.y - row);
        return kind == Kind::Profile && height > share * static_cast<float>(profileRows - 1)
                   ? kBackdropSample
                   : levelOf(share);
    }

private:
    /// The opacity of the greatest values, over the whole length of the volume.
    static constexpr float kDensity = 24;
    static constexpr float kOpaque = 0.01F;

    /// Where a value lies in the range, from 0 to 1. Halving keeps the differences finite.
    TESSERA_ANYWHERE float shareOfRange(double value) const {
        const double above = value / 2 - range.least / 2;
        const double span = range.most / 2 - range.least / 2;
        if (above > 0 && above < span) {
            return static_cast<float>(above / span);
        }
        return above > 0 ? 1.0F : 0.0F;
    }

    static TESSERA_ANYWHERE std::uint8_t levelOf(float share) {
        // NOLINTNEXTLINE(bugprone-incorrect-roundings)
        return static_cast<std::uint8_t>(share * kTopLevel + 0.5F);
    }

    TESSERA_ANYWHERE std::uint8_t stretched(const CellArray& cells, double x, double y) const {
        if (x < 0 || x >= 1 || y < 0 || y >= 1) {
            return kBackdropSample;
        }
        const Triple cell{static_cast<Index>(x * static_cast<double>(cells.size[0])),
                          static_cast<Index>(y * static_cast<double>(cells.size[1])), 0};
        return levelOf(shareOfRange(cells.value(cell)));
    }

    /// The height at `x` of the line that joins the middles of the cells.
    TESSERA_ANYWHERE float heightAt(const CellArray& cells, double x) const {
        const auto count = static_cast<double>(cells.size[0]);
        const double position = std::clamp(x * count - 0.5, 0.0, count - 1);
        const auto before = static_cast<Index>(position);
        const float low = shareOfRange(cells.value({before, 0, 0}));
        const float high =
            shareOfRange(cells.value({std::min(before + 1, cells.size[0] - 1), 0, 0}));
        return low + (high - low) * static_cast<float>(position - static_cast<double>(before));
    }

    /// A line that is about three samples thick, between rules at the ends of the range.
    TESSERA_ANYWHERE std::uint8_t onCurve(const CellArray& cells, double x, double height) const {
        constexpr double kReach = 1.5;
        float least = 1;
        float most = 0;
        for (int side = -1; side <= 1; ++side) {
            const float there = heightAt(cells, x + side * kReach * sampleShare[0]);
            least = std::min(least, there);
            most = std::max(most, there);
        }
        const double reach = kReach * sampleShare[1];
        if (height > least - reach && height < most + reach) {
            return levelOf(std::clamp(static_cast<float>(height), 0.0F, 1.0F));
        }
        const double fromEnd =
            std::min(std::max(height, -height), std::max(1 - height, height - 1));
        return fromEnd <= sampleShare[1] / 2 ? std::uint8_t{kOutlineSample}
                                             : std::uint8_t{kBackdropSample};
    }

    /// Whether a point on the volume's surface is near two of its faces.
    TESSERA_ANYWHERE bool isOnOutline(const CellArray& cells, const Vector& start,
                                      float distance) const {
        int faces = 0;
        for (int axis = 0; axis < kAxes; ++axis) {
            const float position = start[axis] + distance * forward[axis];
            const float inside =
                std::min(position, static_cast<float>(cells.size[axis]) - position);
            faces += inside < outlineWidth ? 1 : 0;
        }
        return faces > 1;
    }

    /// The share of the range that is drawn as transparent. If most of some scattered cells agree,
    /// as round a drop in a phase field, it is their value. Otherwise it is that of zero, or the
    /// end of the range nearest to zero.
    TESSERA_ANYWHERE float clearShare(const CellArray& cells) const {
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
                cells.value({place(0, number), place(1, number / 3), place(2, number / 9)}));
            leader = lead == 0 ? share : leader;
            lead += std::abs(share - leader) < kAlike ? 1 : -1;
        }
        int alike = 0;
        for (const float share : shares) {
            alike += std::abs(share - leader) < kAlike ? 1 : 0;
        }
        return 3 * alike > 2 * kProbes ? leader : shareOfRange(0);
    }

    /// The mean of the values along a ray, each weighted by how much of it is seen.
    TESSERA_ANYWHERE std::uint8_t alongRay(const CellArray& cells, float column, float row) const {
        Vector start{};
        float entry = -std::numeric_limits<float>::max();
        float exit = std::numeric_limits<float>::max();
        for (int axis = 0; axis < kAxes; ++axis) {
            start[axis] = corner[axis] + column * across[axis] + row * down[axis];
            const float low = -start[axis] / forward[axis];
            const float high = (static_cast<float>(cells.size[axis]) - start[axis]) / forward[axis];
            entry = std::max(entry, std::min(low, high));
            exit = std::min(exit, std::max(low, high));
        }
        if (entry >= exit) {
            return kBackdropSample;
        }
        if (isOnOutline(cells, start, entry)) {
            return kOutlineSample;
        }

        const float clear = clearShare(cells);
        const float furthest = std::max(clear, 1 - clear);
        const auto longest =
            static_cast<float>(std::max(cells.size[0], std::max(cells.size[1], cells.size[2])));
        const float density = kDensity / (longest * furthest * furthest);
        float seen = 0;
        float through = 1;
        // NOLINTNEXTLINE(*FloatLoopCounter,cert-flp30-c)
        for (float distance = entry; distance < exit && through > kOpaque; distance += 1) {
            const float length = std::min(1.0F, exit - distance);
            Triple cell{};
            for (int axis = 0; axis < kAxes; ++axis) {
                const auto position =
                    static_cast<int>(start[axis] + (distance + length / 2) * forward[axis]);
                cell[axis] = std::clamp<Index>(position, 0, cells.size[axis] - 1);
            }
            const float share = shareOfRange(cells.value(cell));
            const float hidden =
                through * std::min(1.0F, (share - clear) * (share - clear) * density * length);
            seen += hidden * share;
            through -= hidden;
        }
        return through > 0.5F && isOnOutline(cells, start, exit) ? kOutlineSample
                                                                 : levelOf(seen + through * clear);
    }
};

} // namespace tessera
