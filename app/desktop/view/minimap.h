#pragma once

#include "desktop/view/canvas.h"

namespace tessera {

/// The whole grid, or on an endless one the pattern, in a corner of the canvas while some of it is
/// out of view. A click goes there. The canvas draws the cells, and this the frames over them.
class Minimap : public QWidget {
public:
    Minimap(Document& document, Canvas& canvas);

private:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void follow();

    Document& document_;
    Canvas& canvas_;
    /// Document::whole when it was last followed.
    Region whole_;
    Camera camera_;
    /// The part of the map that the main view shows, in device pixels.
    QRectF seen_;
};

} // namespace tessera
