#pragma once

#include "device/viewport.h"
#include "picture/camera_plan.h"

namespace tessera {

/// Where the samples of a viewport land in a picture.
struct Framing {
    Viewport viewport;
    /// Where the first sample starts, in pixels.
    double left = 0;
    double top = 0;
    /// Pixels along the side of a sample. It is at least 1.
    double magnification = 1;

    /// The whole region, centred at the largest whole scale that fits. Neither may be empty.
    static Framing fitted(const Region& region, Size picture);
    /// Fills the picture, at the largest scale that shows all of the pose.
    static Framing showing(const Pose& pose, Size picture);

    /// The framing cut down to the samples that touch `bounds`. None of them moves in the picture.
    Framing clipped(const Region& bounds) const;
    /// The first pixel of a sample: the first whose middle lies in it.
    Point pixelOf(Point sample) const;
    /// They may reach outside the picture.
    Region pixels() const;
};

} // namespace tessera
