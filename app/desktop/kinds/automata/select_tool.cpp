#include "desktop/kinds/automata/select_tool.h"

#include "desktop/kinds/automata/cell_pictures.h"

namespace tessera {

void SelectTool::press(const Pointer& pointer) {
    const Region selection = document().selection();
    start_ = pointer.cell;
    offset_ = {};
    moving_ = selection.contains(start_) && !pointer.constrained && !pointer.secondary;
    if (!moving_) {
        document().select({});
        return;
    }
    lifted_ = std::make_shared<Clipping>();
    readCells(document(), "move", selection,
              [lifted = lifted_, &canvas = context().canvas](const Clipping& cells) {
                  *lifted = cells;
                  canvas.update();
              });
}

void SelectTool::drag(const Pointer& pointer) {
    if (moving_) {
        offset_ = pointer.cell - start_;
    } else if (pointer.cell != start_ || !document().selection().empty()) {
        document().select(Region::spanning(start_, pointer.cell));
    }
}

void SelectTool::release(const Pointer& pointer) {
    drag(pointer);
    lifted_.reset();
    if (std::exchange(moving_, false) && offset_ != Point{}) {
        const Region from = document().selection();
        document().editSelection("Move", moveEdit(from, offset_), from.moved(offset_));
    }
}

Qt::CursorShape SelectTool::cursorAt(Point cell) const {
    return moving_ || document().selection().contains(cell) ? Qt::SizeAllCursor : Qt::CrossCursor;
}

void SelectTool::paintPreview(QPainter& painter, std::optional<Point> /*hover*/) const {
    if (moving_ && offset_ != Point{}) {
        paintFrame(painter, camera(), document().selection().moved(offset_), context().accent());
        paintCells(painter, camera(), *lifted_, offset_, context().canvas.colouring());
    }
}

} // namespace tessera
