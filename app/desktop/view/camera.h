#pragma once

#include "base/big_count.h"
#include "device/viewport.h"
#include "picture/camera_plan.h"

#include <QRectF>

namespace tessera {

/// Maps cells to device pixels. Either a cell is a whole number of pixels or a pixel is a whole
/// number of cells, so the picture is always crisp.
class Camera {
public:
    static constexpr Index kClosest = 128;

    /// At least one of these is 1.
    Index pixelsPerCell() const { return pixels_; }
    Index cellsPerPixel() const { return cells_; }
    Size viewSize() const { return size_; }

    /// Keeps the centre.
    void resize(Size pixels);
    void pan(Point pixels) { corner_ = corner_ + pixels; }
    /// Zooms in by so many notches, or out if negative. The cell under `anchor` stays there.
    void zoom(int notches, Point anchor);
    void fit(const Region& cells, Index closest = kClosest);
    /// Fills the view with as much of the region as it can, about its middle.
    void cover(const Region& cells);
    /// To the nearest whole scale, about the middle of the view.
    void zoomTo(double pixelsPerCell);
    void centreOn(Point cell);
    /// Keeps the grid from being lost off the screen, and anything of this size from being shrunk
    /// to nothing.
    void keepInSight(const Region& bounds, Size largest);

    /// Changes the lens, and this camera to match, so that the view stays as it is and its
    /// coordinates stay small. The lens becomes plain whenever it can.
    void refocus(Lens& lens);

    Point cellAt(Point pixel) const;
    /// The view's top-left corner, in cells and fractions of a cell.
    QPointF corner() const;
    /// The pixels that show the region, cut off a little outside the view.
    QRectF pixelsOf(const Region& cells) const;
    /// How far into a block of this many cells the view begins, in pixels.
    Point phase(Index blockCells) const;
    Viewport viewport() const;
    /// Exactly what is in view.
    Pose pose() const;

    bool operator==(const Camera&) const = default;

private:
    void setScale(Index pixels, Index cells, Point anchor);

    Size size_{1, 1};
    Index pixels_ = 1;
    Index cells_ = 1;
    /// The view's top-left pixel, counted from that of cell 0,0.
    Point corner_;
    Index furthest_ = kCoordinateLimit;
};

} // namespace tessera
