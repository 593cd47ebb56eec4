#pragma once

#include "base/pinned.h"

namespace tessera {

/// Held by a thread while it works beside the simulation, as an encoder does.
class BackgroundJob : Pinned {
public:
    BackgroundJob();
    ~BackgroundJob();

    /// The most that have run at once lately. It falls slowly, since a team of threads that changes
    /// its size must start new ones.
    static int recentCount();
};

} // namespace tessera
