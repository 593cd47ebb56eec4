#include "desktop/dialogs/capture_plan.h"

namespace tessera {

Shot CapturePlan::shotOf(const Workbench& bench) const {
    Shot shot = bench.canvas.shot();
    shot.size = size;
    shot.caption = caption;
    if (area == Area::View) {
        shot.keyframes.front().pose = shot.keyframes.front().pose.croppedTo(size);
        return shot;
    }
    shot.region = region;
    shot.lens = lens;
    shot.track.reset();
    shot.keyframes =
        area == Area::Keyframes ? bench.storyboard.keyframes() : std::vector<Keyframe>();
    for (Keyframe& keyframe : shot.keyframes) {
        keyframe.pose = keyframe.pose.croppedTo(size);
    }
    return shot;
}

Pose CapturePlan::poseIn(const Workbench& bench, const BigCount& generation) const {
    if (area == Area::Keyframes && !bench.storyboard.keyframes().empty()) {
        return poseAt(bench.storyboard.keyframes(), generation).croppedTo(size);
    }
    return area == Area::View ? bench.canvas.camera().pose().croppedTo(size) : Pose::of(region);
}

} // namespace tessera
