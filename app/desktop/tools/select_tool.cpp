#include "desktop/tools/select_tool.h"

#include "desktop/view/overlay.h"

namespace tessera {

void SelectTool::press(const Pointer& pointer) {
    start_ = pointer.cell;
    offset_ = {};
    if (document().selection().contains(start_) && !pointer.constrained && !pointer.secondary &&
        selector_() != nullptr) {
        lifted_ = selector_()->lift();
    } else {
        document().select({});
    }
}

void SelectTool::drag(const Pointer& pointer) {
    const Point reach = pointer.cell - start_;
    const Index side = std::max(std::abs(reach.x), std::abs(reach.y));
    if (lifted_) {
        offset_ = reach;
    } else if (pointer.cell != start_ || !document().selection().empty()) {
        const Point square{reach.x < 0 ? -side : side, reach.y < 0 ? -side : side};
        document().select(
            Region::spanning(start_, start_ + (pointer.constrained ? square : reach)));
    }
}

void SelectTool::release(const Pointer& pointer) {
    drag(pointer);
    if (std::exchange(lifted_, {}) && offset_ != Point{} && selector_() != nullptr) {
        selector_()->move(offset_);
    }
}

Qt::CursorShape SelectTool::cursorAt(Point cell) const {
    return lifted_ || document().selection().contains(cell) ? Qt::SizeAllCursor : Qt::CrossCursor;
}

void SelectTool::paintPreview(QPainter& painter, std::optional<Point> /*hover*/) const {
    if (lifted_ && offset_ != Point{}) {
        lifted_(painter, offset_);
        paintFrame(painter, camera(), document().selection().moved(offset_), context().accent());
    }
}

} // namespace tessera
