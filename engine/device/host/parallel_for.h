#pragma once

#include "base/pinned.h"
#include "device/execution.h"

#include <functional>

namespace tessera {

/// Held by each document that is stepping. While there are several, they divide the cores between
/// them, and `parallelFor` uses no more than a share.
class CoreShare : Pinned {
public:
    CoreShare();
    ~CoreShare();
};

/// The threads that a resolved execution may use just now.
int teamSizeOf(const Execution& execution);

/// Calls `body(item, thread)` for every item in [0, count), on the threads and with the schedule
/// of a resolved execution. `thread` is below `execution.threads`. The body must not throw.
/// An automatic execution uses its threads only where they gain.
void parallelFor(const Execution& execution, Index count,
                 const std::function<void(Index item, int thread)>& body);

} // namespace tessera
