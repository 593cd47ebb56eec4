#include "picture/camera_plan.h"

#include <cmath>

namespace tessera {

Pose Pose::of(const Region& cells) {
    return {shareOf(cells.left + cells.right, 2), shareOf(cells.top + cells.bottom, 2),
            static_cast<double>(cells.width()), static_cast<double>(cells.height())};
}

Region Pose::cells() const {
    return {std::llround(std::floor(x - width / 2)), std::llround(std::floor(y - height / 2)),
            std::llround(std::ceil(x + width / 2)), std::llround(std::ceil(y + height / 2))};
}

Pose Pose::croppedTo(Size picture) const {
    const double shape = shareOf(picture.width, picture.height);
    return {x, y, std::min(width, height * shape), std::min(height, width / shape)};
}

Pose Track::moved(Pose pose, const BigCount& generation) const {
    const auto along = [steps = (generation - since).nearestDouble()](double place, double speed,
                                                                      Index first, Index length) {
        const double reached =
            std::clamp(place + (speed != 0 ? speed * steps : 0), -0x1p47, 0x1p47);
        const auto lap = static_cast<double>(length);
        return length > 0 && speed != 0
                   ? reached - lap * std::floor((reached - static_cast<double>(first)) / lap)
                   : reached;
    };
    pose.x = along(pose.x, across, laps.left, laps.width());
    pose.y = along(pose.y, down, laps.top, laps.height());
    return pose;
}

Pose poseAt(const std::vector<Keyframe>& keyframes, const BigCount& generation, double fraction) {
    const auto next =
        std::ranges::upper_bound(keyframes, generation, std::less(), &Keyframe::generation);
    if (next == keyframes.begin() || next == keyframes.end()) {
        return (next == keyframes.end() ? keyframes.back() : *next).pose;
    }
    const auto& [begin, from] = *std::prev(next);
    const Pose& to = next->pose;
    const BigCount span = next->generation - begin;
    const double time =
        std::min(1.0, shareOf(generation - begin, span) + fraction / span.nearestDouble());
    const double eased = time * time * (3 - 2 * time);
    const double width = from.width * std::pow(to.width / from.width, eased);
    // Moving in step with the width makes a zoom head straight for one point.
    const double way = std::abs(to.width / from.width - 1) > 1e-6
                           ? (width - from.width) / (to.width - from.width)
                           : eased;
    return {std::lerp(from.x, to.x, way), std::lerp(from.y, to.y, way), width,
            from.height * std::pow(to.height / from.height, eased)};
}

void setKeyframe(std::vector<Keyframe>& keyframes, const Keyframe& added) {
    std::erase_if(keyframes,
                  [&](const Keyframe& old) { return old.generation == added.generation; });
    keyframes.insert(
        std::ranges::upper_bound(keyframes, added.generation, std::less(), &Keyframe::generation),
        added);
}

Pose easedToFit(const std::optional<Pose>& last, const Region& content) {
    constexpr double kEase = 0.08;
    const Index side = std::max(content.width(), content.height());
    const Pose wanted = Pose::of(content.grown(8 + side / 8));
    const Pose least = Pose::of(content.grown(1 + side / 32));
    const Pose from = last.value_or(wanted);
    const double x = std::lerp(from.x, wanted.x, kEase);
    const double y = std::lerp(from.y, wanted.y, kEase);
    return {x, y,
            std::max(std::lerp(from.width, wanted.width, kEase),
                     least.width + 2 * std::abs(least.x - x)),
            std::max(std::lerp(from.height, wanted.height, kEase),
                     least.height + 2 * std::abs(least.y - y))};
}

} // namespace tessera
