#include "desktop/tools/shape_tool.h"

#include "desktop/view/overlay.h"

namespace tessera {

void ShapeTool::press(const Pointer& pointer) {
    start_ = pointer.cell;
    drag(pointer);
}

Point ShapeTool::constrain(Point end) const {
    const Point delta = end - start_;
    const Index side = std::max(std::abs(delta.x), std::abs(delta.y));
    const auto snapped = [&](Index distance) {
        if (kind_ == Kind::Line && 2 * std::abs(distance) < side) {
            return Index{0};
        }
        return distance < 0 ? -side : side;
    };
    return start_ + Point{snapped(delta.x), snapped(delta.y)};
}

void ShapeTool::drag(const Pointer& pointer) {
    const Point end = pointer.constrained ? constrain(pointer.cell) : pointer.cell;
    if (kind_ == Kind::Line) {
        shape_ = lineShape(start_, end);
    } else {
        const auto shapeOf = kind_ == Kind::Rectangle ? rectangleShape : ellipseShape;
        shape_ = shapeOf(Region::spanning(start_, end), context().settings.filled);
    }
    shape_ = context().symmetry().imagesOf(shape_);
}

void ShapeTool::release(const Pointer& pointer) {
    constexpr std::array kLabels{"Line", "Rectangle", "Ellipse"};
    drag(pointer);
    document().paint(kLabels.at(static_cast<std::size_t>(kind_)), std::exchange(shape_, {}),
                     std::make_shared<std::atomic<State>>(stateFor(pointer)),
                     document().newStroke());
}

void ShapeTool::paintPreview(QPainter& painter, std::optional<Point> /*hover*/) const {
    paintShape(painter, camera(), shape_, context().accent(200));
}

} // namespace tessera
