#include "desktop/kinds/automata/paste_tool.h"

#include "desktop/kinds/automata/cell_pictures.h"

namespace tessera {

void PasteTool::pickUp(const Clipping& cells) {
    carried_ = std::make_shared<Clipping>(cells);
    shown_ = std::make_shared<Clipping>(cells);
    tools_.carry(
        *this,
        "Click to place; X and Y flip, < and > rotate, Shift+click places more, Esc cancels");
}

void PasteTool::transform(Transform transform) {
    const auto turn = [carried = carried_, transform](Session&, const Progress&) {
        return *carried = transformed(*carried, transform);
    };
    document().ask("turn the pattern", turn,
                   [shown = shown_, &canvas = context().canvas](const Clipping& cells) {
                       *shown = cells;
                       canvas.update();
                   });
}

void PasteTool::release(const Pointer& pointer) {
    const auto place = [carried = carried_, cell = pointer.cell, mode = mode_,
                        lens = document().lens()](Session& session, const Progress&) {
        Clipping placed = carried->moved(cell - carried->box().centre());
        if (!session.simulation().expect<GridSimulation>().bounds().contains(placed.liveBounds())) {
            session.notify("some of the pasted cells fell outside the grid");
        }
        session.alter().edit("Paste", throughLens(lens, pasteEdit(std::move(placed), mode)));
    };
    if (!pointer.secondary) {
        document().runner().post("paste", place);
    }
    if (!pointer.constrained) {
        tools_.cancel();
        carried_.reset();
        shown_.reset();
    }
}

void PasteTool::paintPreview(QPainter& painter, std::optional<Point> hover) const {
    const Point offset =
        hover.value_or(camera().viewport().cells().centre()) - shown_->box().centre();
    paintFrame(painter, camera(), shown_->box().moved(offset), context().accent());
    paintCells(painter, camera(), *shown_, offset, context().canvas.colouring());
}

} // namespace tessera
