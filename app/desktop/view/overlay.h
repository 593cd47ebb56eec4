#pragma once

#include "desktop/view/camera.h"
#include "desktop/view/colouring.h"
#include "kinds/automata/cells/grid_simulation.h"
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
void paintParts(QPainter& painter, const Camera& camera, std::span<const GridPart> parts,
                Backend backend, double scale);
/// A field's colours and the values at their ends, in the bottom left corner.
void paintLegend(QPainter& painter, const Camera& camera, const QString& name,
                 const ValueRange& range, const Colouring& colouring, double scale);

/// The live cells, as if moved by `offset`. With only one live state, they take the accent colour.
void paintCells(QPainter& painter, const Camera& camera, const Bitmap& cells, Point offset,
                const Colouring& colouring);

/// A pixel for each sample, in the colour that the table gives the state of its first live cell.
QImage pictureOf(const Bitmap& cells, const Viewport& viewport, const QList<QRgb>& table);

} // namespace tessera
