#pragma once

#include "base/big_count.h"

#include <vector>

namespace tessera {

/// A rectangle of the grid that need not be of whole cells. `x` and `y` are its centre.
struct Pose {
    double x = 0;
    double y = 0;
    double width = 1;
    double height = 1;

    static Pose of(const Region& cells);

    bool operator==(const Pose&) const = default;
    /// The smallest region that holds it.
    Region cells() const;
    /// Its largest part that has the shape of a picture.
    Pose croppedTo(Size picture) const;
};

/// A camera's steady motion, such as beside a spaceship.
struct Track {
    /// In cells a generation.
    double across = 0;
    double down = 0;
    /// The generation at which the camera has not yet moved.
    BigCount since;
    /// On a torus, its cells: the camera comes round as the ship does.
    Region laps;

    bool operator==(const Track&) const = default;
    Pose moved(Pose pose, const BigCount& generation) const;
};

struct Keyframe {
    BigCount generation;
    Pose pose;
};

/// Where the camera is between keyframes, which are in order. It eases out of each and into the
/// next, and rests before the first and after the last. `fraction` is added to the generation.
Pose poseAt(const std::vector<Keyframe>& keyframes, const BigCount& generation,
            double fraction = 0);

/// Adds a keyframe in its place, or replaces the one of that generation.
void setKeyframe(std::vector<Keyframe>& keyframes, const Keyframe& added);

/// A step of a camera that keeps some cells in view: it widens early, and closes in slowly.
Pose easedToFit(const std::optional<Pose>& last, const Region& content);

} // namespace tessera
