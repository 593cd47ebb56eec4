#include "desktop/kinds/automata/paste_tool.h"

#include "desktop/kinds/automata/cell_pictures.h"
#include "kinds/automata/editing/advance.h"

namespace tessera {

void PasteTool::pickUp(const Clipping& cells) {
    carried_ = std::make_shared<Clipping>(cells);
    shown_ = std::make_shared<Clipping>(cells);
    tools_.carry(
        *this,
        "Click or Return places; arrows nudge, X Y < > turn, Ctrl+Space advances, Esc cancels");
}

void PasteTool::transform(Transform transform) {
    change("turn the pattern", [transform](const Session&, const Clipping& cells) {
        return transformed(cells, transform);
    });
}

void PasteTool::advance() {
    change("advance the pattern", [](const Session& session, const Clipping& cells) {
        return advanced(session.timeline().model()->expect<Automaton>(), cells,
                        session.simulation().generation());
    });
}

void PasteTool::change(const std::string& purpose,
                       const std::function<Clipping(const Session&, const Clipping&)>& make) {
    const auto job = [carried = carried_, make](Session& session, const Progress&) {
        return *carried = make(session, *carried);
    };
    document().ask(purpose, job,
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
