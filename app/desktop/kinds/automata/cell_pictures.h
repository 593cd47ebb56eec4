#pragma once

#include "desktop/document/document.h"
#include "desktop/view/overlay.h"
#include "kinds/automata/cells/clipping.h"

#include <QImage>

namespace tessera {

/// The live cells, as if moved by `offset`. With only one live state, they take the accent colour.
void paintCells(QPainter& painter, const Camera& camera, const Clipping& cells, Point offset,
                const Colouring& colouring);

/// A pixel for each sample, in the colour that the table gives the state of its first live cell.
QImage pictureOf(const Bitmap& cells, const Viewport& viewport, const QList<QRgb>& table);

/// On the stepping thread, for a region in the window's coordinates.
Clipping clipThrough(const Lens& lens, const Simulation& simulation, const Region& region);
/// Reads a region on the stepping thread, and hands it to `then` on this one.
void readCells(Document& document, const std::string& purpose, const Region& region,
               const std::function<void(const Clipping&)>& then);

} // namespace tessera
