#pragma once

#include "desktop/view/camera.h"
#include "desktop/view/colouring.h"
#include "model/shapes.h"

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
/// A field's colours and the values at their ends, in the bottom left corner.
void paintLegend(QPainter& painter, const Camera& camera, const QString& name,
                 const ValueRange& range, const Colouring& colouring, double scale);

} // namespace tessera
