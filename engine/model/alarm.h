#pragma once

#include "base/pinned.h"

#include <functional>

namespace tessera {

/// Some steps cannot yield, and may never end: an array program's loop, say. An Interrupt is of no
/// use there, since only the stepping thread may call one. So another thread watches such a step,
/// and abandons it if an Alarm rings. An Alarm applies to the thread that made it, while it lives.
class Alarm : Pinned {
public:
    /// Decides whether to abandon a step, given its seconds so far. It runs on the watching thread,
    /// so it may use only atomics, clocks and what a mutex guards.
    using Rings = std::function<bool(double seconds)>;
    /// Whether the thread's earlier alarms still count.
    enum class Earlier { Kept, Silenced };

    explicit Alarm(Rings rings, Earlier earlier = Earlier::Kept);
    ~Alarm();

    /// The calling thread's latest alarm, or null if it has none.
    static const Alarm* current() { return latest(); }
    bool rings(double seconds) const;

private:
    static const Alarm*& latest();

    Rings rings_;
    Earlier earlier_;
    const Alarm* before_;
};

} // namespace tessera
