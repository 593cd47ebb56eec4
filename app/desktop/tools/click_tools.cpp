#include "desktop/tools/click_tools.h"

namespace tessera {

void PickTool::press(const Pointer& pointer) {
    const auto job = [view = document().view(), cell = pointer.cell,
                      lens = document().lens()](Session& session, const Progress&) {
        const LensScope scope(session.simulation(), lens);
        scope.requireCells(lens);
        return session.simulation().sightAt(view, cell);
    };
    document().ask("pick", job, [&document = document(), picked = picked_](const Sight& sight) {
        if (sight.value && document.hasStates()) {
            picked(static_cast<State>(*sight.value));
        } else if (sight.value) {
            document.setBrush({document.view().layer, *sight.value});
        } else if (sight.position) {
            document.changeView([&](FieldView& view) { view.position = *sight.position; });
        }
    });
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
