#include "desktop/view/camera.h"

#include <bit>
#include <cmath>

namespace tessera {
namespace {

/// The notches are 1, 2, 3, 4, 6, 8, 12, 16 and so on.
Index notchAbove(Index scale) {
    const auto power = static_cast<Index>(std::bit_floor(static_cast<std::uint64_t>(scale)));
    return scale < power + power / 2 ? power + power / 2 : 2 * power;
}

Index notchBelow(Index scale) {
    Index notch = 1;
    while (notchAbove(notch) < scale) {
        notch = notchAbove(notch);
    }
    return notch;
}

} // namespace

void Camera::resize(Size pixels) {
    pan({size_.width / 2 - pixels.width / 2, size_.height / 2 - pixels.height / 2});
    size_ = pixels;
}

void Camera::zoom(int notches, Point anchor) {
    Index pixels = pixels_;
    Index cells = cells_;
    for (; notches > 0; --notches) {
        pixels = cells == 1 ? std::min(notchAbove(pixels), kClosest) : 1;
        cells = notchBelow(cells);
    }
    for (; notches < 0; ++notches) {
        cells = pixels == 1 && cells < furthest_ ? notchAbove(cells) : cells;
        pixels = notchBelow(pixels);
    }
    setScale(pixels, cells, anchor);
}

void Camera::setScale(Index pixels, Index cells, Point anchor) {
    const long double ratio =
        static_cast<long double>(pixels * cells_) / static_cast<long double>(cells * pixels_);
    const auto rescaled = [&](Index pixel) {
        return static_cast<Index>(std::floor((static_cast<long double>(pixel) + 0.5L) * ratio));
    };
    corner_ = Point{rescaled(corner_.x + anchor.x), rescaled(corner_.y + anchor.y)} - anchor;
    pixels_ = pixels;
    cells_ = cells;
}

void Camera::fit(const Region& cells, Index closest) {
    constexpr Index kBorder = 4;
    const Size room{std::max<Index>(1, size_.width - 2 * kBorder),
                    std::max<Index>(1, size_.height - 2 * kBorder)};
    pixels_ = std::clamp<Index>(std::min(room.width / cells.width(), room.height / cells.height()),
                                1, closest);
    cells_ = std::max(ceilDiv(cells.width(), room.width), ceilDiv(cells.height(), room.height));
    corner_ = {floorDiv((cells.left + cells.right) * pixels_, 2 * cells_) - size_.width / 2,
               floorDiv((cells.top + cells.bottom) * pixels_, 2 * cells_) - size_.height / 2};
}

void Camera::centreOn(Point cell) {
    corner_ = {floorDiv(cell.x * pixels_, cells_) + (pixels_ - size_.width) / 2,
               floorDiv(cell.y * pixels_, cells_) + (pixels_ - size_.height) / 2};
}

void Camera::keepInSight(const Region& bounds, Size largest) {
    constexpr Index kSmallestGridPixels = 64;
    furthest_ = std::max(largest.width, largest.height) / kSmallestGridPixels;
    const auto keep = [&](Index corner, Index view, Index first, Index end) {
        const Index visible = std::min(kSmallestGridPixels, view) / 2;
        return std::clamp(corner, floorDiv(first * pixels_, cells_) - view + visible,
                          ceilDiv(end * pixels_, cells_) - visible);
    };
    corner_ = {keep(corner_.x, size_.width, bounds.left, bounds.right),
               keep(corner_.y, size_.height, bounds.top, bounds.bottom)};
}

void Camera::refocus(Lens& lens) {
    constexpr Index kCoarsest = Index{1} << 32;
    constexpr Index kFinest = Index{1} << 20;
    constexpr Index kFarthest = Index{1} << 44;
    const Point first = cellAt({});
    BigPoint corner = lens.cellAt(first);
    const Point into = phase(1);
    const int shift = lens.shift;
    for (; cells_ > kCoarsest; ++lens.shift) {
        cells_ /= 2;
    }
    for (; cells_ < kFinest && lens.shift > 0; --lens.shift) {
        cells_ *= 2;
    }
    const BigCount span = BigCount(mpz_class(kFarthest) << lens.shift);
    const bool isNear =
        lens.shift == 0 && BigCount(abs(corner.x.number()) + abs(corner.y.number())) < span;
    if (isNear && (shift != 0 || lens.origin != BigPoint{})) {
        lens.origin = {};
        corner_ = into + Point{floorDiv(corner.x.clamped() * pixels_, cells_),
                               floorDiv(corner.y.clamped() * pixels_, cells_)};
    } else if (!isNear &&
               (shift != lens.shift || std::abs(first.x) + std::abs(first.y) > kFarthest)) {
        lens.origin = std::move(corner);
        corner_ = into;
    }
}

Point Camera::cellAt(Point pixel) const {
    return {floorDiv((corner_.x + pixel.x) * cells_, pixels_),
            floorDiv((corner_.y + pixel.y) * cells_, pixels_)};
}

QPointF Camera::corner() const {
    return {shareOf(corner_.x * cells_, pixels_), shareOf(corner_.y * cells_, pixels_)};
}

QRectF Camera::pixelsOf(const Region& cells) const {
    constexpr Index kOverhang = 16;
    const auto onView = [](Index pixel, Index side) {
        return static_cast<double>(std::clamp(pixel, -kOverhang, side + kOverhang));
    };
    return {QPointF(onView(floorDiv(cells.left * pixels_, cells_) - corner_.x, size_.width),
                    onView(floorDiv(cells.top * pixels_, cells_) - corner_.y, size_.height)),
            QPointF(onView(ceilDiv(cells.right * pixels_, cells_) - corner_.x, size_.width),
                    onView(ceilDiv(cells.bottom * pixels_, cells_) - corner_.y, size_.height))};
}

Point Camera::phase(Index blockCells) const {
    return {floorMod(corner_.x, blockCells * pixels_), floorMod(corner_.y, blockCells * pixels_)};
}

Viewport Camera::viewport() const {
    const Point into = phase(1);
    return {cellAt({}),
            {ceilDiv(into.x + size_.width, pixels_), ceilDiv(into.y + size_.height, pixels_)},
            cells_};
}

Pose Camera::pose() const {
    const double width = shareOf(size_.width * cells_, pixels_);
    const double height = shareOf(size_.height * cells_, pixels_);
    return {corner().x() + width / 2, corner().y() + height / 2, width, height};
}

void Camera::zoomTo(double pixelsPerCell) {
    setScale(std::clamp<Index>(std::llround(pixelsPerCell), 1, kClosest),
             std::max<Index>(1, std::llround(1 / pixelsPerCell)), Region::at({}, size_).centre());
}

void Camera::cover(const Region& cells) {
    pixels_ = std::min(kClosest, std::max(ceilDiv(size_.width, cells.width()),
                                          ceilDiv(size_.height, cells.height())));
    cells_ =
        std::max<Index>(1, std::min(cells.width() / size_.width, cells.height() / size_.height));
    centreOn(cells.centre());
}

} // namespace tessera
