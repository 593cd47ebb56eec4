#include "desktop/tools/stroke_tool.h"

#include "desktop/view/overlay.h"

#include <QRandomGenerator>

namespace tessera {

void StrokeTool::press(const Pointer& pointer) {
    stroke_ = document().newStroke();
    const State state = kind_ == Kind::Eraser ? 0 : stateFor(pointer);
    const bool toggles = kind_ == Kind::Pencil && !pointer.secondary && document().hasStates();
    state_ = toggles ? document().toggledAt(pointer.cell, state)
                     : std::make_shared<std::atomic<State>>(state);
    last_ = pointer.cell;
    drawTo(pointer.cell);
}

void StrokeTool::drag(const Pointer& pointer) {
    if (pointer.cell != last_) {
        drawTo(pointer.cell);
    }
}

void StrokeTool::drawTo(Point cell) {
    const Shape shape = kind_ == Kind::Spray ? sprayShape(last_, cell, diameter(),
                                                          QRandomGenerator::global()->generate64())
                                             : lineShape(last_, cell, diameter());
    document().paint("Draw", context().symmetry().imagesOf(shape), state_, stroke_);
    last_ = cell;
}

void StrokeTool::paintPreview(QPainter& painter, std::optional<Point> hover) const {
    if (hover) {
        paintShape(painter, camera(),
                   context().symmetry().imagesOf(lineShape(*hover, *hover, diameter())),
                   context().accent(90));
    }
}

} // namespace tessera
