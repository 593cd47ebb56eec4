#pragma once

// Turns cells into samples, in the same way on the host and on a device.

#include "fields/ray_picture.h"

namespace tessera {

struct FieldPicture {
    enum class Kind { Slice, Profile, Lined, Rays, Stretched, Curve };

    Kind kind = Kind::Slice;
    /// In samples.
    Size size;
    ValueRange range;

    /// Of a slice or a profile: the array's axes across and down, and its cell for sample 0, 0.
    std::array<int, 2> axes{};
    Point firstCell;
    /// Of a profile: the samples from its top to its bottom.
    Index profileRows = 1;

    /// Of a slice with lines: the samples along a cell's side, and across a line.
    Index detail = 1;
    float lineWidth = 1;
    bool hasContours = false;

    RayPicture rays;

    /// Of a stretched slice or a curve, in shares of its width and height: where sample 0, 0
    /// starts, and a sample's size.
    std::array<double, 2> firstShare{};
    std::array<double, 2> sampleShare{};

    TESSERA_ANYWHERE std::uint8_t sample(const CellArray& cells, Index column, Index row) const {
        if (kind == Kind::Rays) {
            return rays.sample(cells, range, static_cast<int>(column), static_cast<int>(row));
        }
        if (kind == Kind::Lined) {
            return smoothly(cells, column, row);
        }
        if (kind == Kind::Stretched || kind == Kind::Curve) {
            const double x = firstShare[0] + (static_cast<double>(column) + 0.5) * sampleShare[0];
            const double y = firstShare[1] + (static_cast<double>(row) + 0.5) * sampleShare[1];
            return kind == Kind::Curve ? onCurve(cells, x, 1 - y) : stretched(cells, x, y);
        }
        const float share = shareAt(cells, column, row);
        const auto height = static_cast<float>(profileRows - 1 - firstCell.y - row);
        return kind == Kind::Profile && height > share * static_cast<float>(profileRows - 1)
                   ? kBackdropSample
                   : levelOf(share);
    }

private:
    TESSERA_ANYWHERE float shareAt(const CellArray& cells, Index column, Index row) const {
        Triple cell{};
        cell[axes[0]] = std::clamp<Index>(firstCell.x + column, 0, cells.size[axes[0]] - 1);
        cell[axes[1]] = std::clamp<Index>(firstCell.y + row, 0, cells.size[axes[1]] - 1);
        return shareOfRange(range, cells.value(cell));
    }

    TESSERA_ANYWHERE std::uint8_t stretched(const CellArray& cells, double x, double y) const {
        if (x < 0 || x >= 1 || y < 0 || y >= 1) {
            return kBackdropSample;
        }
        const Triple cell{static_cast<Index>(x * static_cast<double>(cells.size[0])),
                          static_cast<Index>(y * static_cast<double>(cells.size[1])), 0};
        return levelOf(shareOfRange(range, cells.value(cell)));
    }

    /// The height at `x` of the line that joins the middles of the cells.
    TESSERA_ANYWHERE float heightAt(const CellArray& cells, double x) const {
        const auto count = static_cast<double>(cells.size[0]);
        const double position = std::clamp(x * count - 0.5, 0.0, count - 1);
        const auto before = static_cast<Index>(position);
        const float low = shareOfRange(range, cells.value({before, 0, 0}));
        const float high =
            shareOfRange(range, cells.value({std::min(before + 1, cells.size[0] - 1), 0, 0}));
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

    /// Linear between the middles of cells. Contours cut the range into equal parts.
    TESSERA_ANYWHERE std::uint8_t smoothly(const CellArray& cells, Index column, Index row) const {
        constexpr float kParts = 10;
        const auto fineness = static_cast<float>(detail);
        const float x = (static_cast<float>(column) + 0.5F) / fineness - 0.5F;
        const float y = (static_cast<float>(row) + 0.5F) / fineness - 0.5F;
        const float right = x - std::floor(x);
        const float lower = y - std::floor(y);
        const auto corner = [&](Index dx, Index dy) {
            return shareAt(cells, static_cast<Index>(std::floor(x)) + dx,
                           static_cast<Index>(std::floor(y)) + dy);
        };
        const float first = corner(0, 0);
        const float below = corner(0, 1);
        const float riseAbove = corner(1, 0) - first;
        const float riseBelow = corner(1, 1) - below;
        const float riseAcross = riseAbove + lower * (riseBelow - riseAbove);
        const float riseDown = below - first + right * (riseBelow - riseAbove);
        const float share = std::clamp(first + right * riseAbove + lower * riseDown, 0.0F, 1.0F);
        const float slope = std::sqrt(riseAcross * riseAcross + riseDown * riseDown) / fineness;
        const float contour =
            std::clamp(std::floor(share * kParts + 0.5F), 1.0F, kParts - 1) / kParts;
        return hasContours && slope > 0 && share > 0 && share < 1
                   ? LinedSample::covered(LinedSample::of(share), std::abs(share - contour) / slope,
                                          lineWidth)
                   : LinedSample::of(share);
    }
};

/// A straight piece of a line, in samples.
struct Stroke {
    std::array<float, 2> from;
    std::array<float, 2> to;

    /// Strokes that are drawn at once must not differ in how much they cover. So a GPU draws them
    /// all a third at a time.
    TESSERA_ANYWHERE void draw(const FieldPicture& picture, std::uint8_t* samples,
                               int mostThirds) const {
        const auto span = [&](int axis, Index size) {
            return std::pair(std::max<Index>(0, static_cast<Index>(std::min(from[axis], to[axis]) -
                                                                   picture.lineWidth)),
                             std::min(size, static_cast<Index>(std::max(from[axis], to[axis]) +
                                                               picture.lineWidth) +
                                                1));
        };
        const auto [left, right] = span(0, picture.size.width);
        const auto [top, bottom] = span(1, picture.size.height);
        const float dx = to[0] - from[0];
        const float dy = to[1] - from[1];
        for (Index row = top; row < bottom; ++row) {
            for (Index column = left; column < right; ++column) {
                const float x = static_cast<float>(column) + 0.5F - from[0];
                const float y = static_cast<float>(row) + 0.5F - from[1];
                const float along =
                    std::clamp((x * dx + y * dy) / (dx * dx + dy * dy + 1e-6F), 0.0F, 1.0F);
                const float distance = std::sqrt((x - along * dx) * (x - along * dx) +
                                                 (y - along * dy) * (y - along * dy));
                const Index at = row * picture.size.width + column;
                const std::uint8_t old = samples[at];
                if (const std::uint8_t next =
                        LinedSample::covered(old, distance, picture.lineWidth, mostThirds);
                    next != old) {
                    samples[at] = next;
                }
            }
        }
    }
};

} // namespace tessera
