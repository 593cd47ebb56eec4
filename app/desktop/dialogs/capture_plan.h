#pragma once

#include "desktop/window/workbench.h"

namespace tessera {

/// What a picture or a recording is to show of a tab.
struct CapturePlan {
    enum class Area {
        /// The view, wherever it goes.
        View,
        Fixed,
        Keyframes
    };

    Area area = Area::View;
    /// For a fixed area, with the lens that it counts through.
    Region region;
    Lens lens;
    Size size;
    bool caption = false;

    /// With the tab's colours, lines and trails of the moment.
    Shot shotOf(const Workbench& bench) const;
    /// The cells that it shows at a generation.
    Pose poseIn(const Workbench& bench, const BigCount& generation) const;
};

} // namespace tessera
