#include "desktop/tools/click_tools.h"

namespace tessera {

void FillTool::press(const Pointer& pointer) {
    const Region selection = document().selection();
    const Region limit = selection.contains(pointer.cell) ? selection : camera().viewport().cells();
    document().edit("Fill", floodEdit(pointer.cell, stateFor(pointer), limit));
}

void PickTool::press(const Pointer& pointer) {
    if (document().arrays() != nullptr) {
        return;
    }
    if (document().membranes() != nullptr) {
        return document().inspectMembraneAt(pointer.cell);
    }
    if (document().fields() != nullptr) {
        const auto job = [view = document().view(), cell = pointer.cell](Session& session,
                                                                         const Progress&) {
            const FieldSimulation& fields = fieldsOf(session.simulation());
            const Index layer = suitedTo(fields.schema(), view).layer;
            const Box box = cellsUnder(fields.schema(), view, Region::at(cell, {1, 1}));
            return Brush{layer, box.cells() > 0 ? fields.valueAt(layer, box.first) : 0};
        };
        document().ask("pick", job,
                       [&document = document()](const Brush& brush) { document.setBrush(brush); });
        return;
    }
    document().read(
        "pick", Region::at(pointer.cell, {1, 1}),
        [picked = picked_, cell = pointer.cell](const Bitmap& cells) { picked(cells.get(cell)); });
}

void ZoomTool::press(const Pointer& pointer) {
    context().canvas.moveCamera([&](Camera& camera) {
        camera.zoom(pointer.secondary ? -notches_ : notches_, pointer.pixel);
    });
}

void PanTool::drag(const Pointer& pointer) {
    context().canvas.moveCamera([&](Camera& camera) { camera.pan(last_ - pointer.pixel); });
    last_ = pointer.pixel;
}

void OrbitTool::drag(const Pointer& pointer) {
    const Point moved = pointer.pixel - std::exchange(last_, pointer.pixel);
    const double degrees = shareOf(180, camera().viewSize().height);
    document().changeView([&](FieldView& view) {
        if (std::optional<Orbit>& orbit = view.orbit) {
            orbit->turn -= degrees * static_cast<double>(moved.x);
            orbit->tilt =
                std::clamp(orbit->tilt + degrees * static_cast<double>(moved.y), -90.0, 90.0);
        }
    });
}

} // namespace tessera
