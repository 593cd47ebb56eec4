#pragma once

#include "desktop/view/camera.h"
#include "desktop/view/colouring.h"
#include "model/drawing/shapes.h"
#include "model/drawing/symmetry.h"
#include "session/frame_feed.h"

#include <QImage>

class QPainter;

namespace tessera {

// What is painted over the grid. The painter must be in device pixels.

void paintShape(QPainter& painter, const Camera& camera, const Shape& shape, const QColor& colour);
/// A tinted rectangle with an outline.
void paintFrame(QPainter& painter, const Camera& camera, const Region& region,
                const QColor& colour);
/// The cuts between a grid's parts, and who steps each that has room for a label. `scale` is the
/// device's pixel ratio.
void paintParts(QPainter& painter, const Camera& camera,
                std::span<const std::pair<Region, Backend>> parts, Backend backend, double scale);
/// Tints what each thread, device or rank computed, veils what was skipped, and adds a key.
void paintWork(QPainter& painter, const Camera& camera, const Frame& frame, double scale);

/// A symmetry's mirrors, and a ring at its centre.
void paintSymmetry(QPainter& painter, const Camera& camera, const Symmetry& symmetry,
                   const QColor& colour);

/// The dashed edge of what a recording shows.
void paintOutline(QPainter& painter, const Camera& camera, const Pose& pose, double scale);

/// A field's colours and the values at their ends, in the bottom left corner.
void paintLegend(QPainter& painter, const Camera& camera, const QString& name,
                 const ValueRange& range, ColourMap map, double scale);

} // namespace tessera
