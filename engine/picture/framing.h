#pragma once

#include "device/viewport.h"

namespace tessera {

/// Where the samples of a viewport land in a picture.
struct Framing {
    Viewport viewport;
    /// The pixel at which the first sample starts.
    Point corner;
    /// Pixels along the side of a sample.
    Index magnification = 1;

    /// The whole region, centred and as large as fits. Neither argument may be empty.
    static Framing fitted(const Region& region, Size picture);

    /// The framing cut down to the samples that touch `bounds`. None of them moves in the picture.
    Framing clipped(const Region& bounds) const;
    Region pixels() const;
};

} // namespace tessera
