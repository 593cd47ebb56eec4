#pragma once

#include "base/region.h"
#include "session/throttle.h"

#include <limits>

namespace tessera {

inline constexpr double kUnlimitedSpeed = std::numeric_limits<double>::infinity();

/// Says how many steps are due at a speed in generations a second. A backend that falls behind is
/// not made to catch up.
class Pacer {
public:
    /// The first step is due at once.
    void start(double speed, Clock::time_point now);
    Index due(Clock::time_point now);
    void made(Index steps);
    Clock::time_point nextDue() const;

private:
    double speed_ = 1;
    double credit_ = 0;
    Clock::time_point credited_;
};

} // namespace tessera
