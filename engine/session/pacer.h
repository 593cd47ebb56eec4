#pragma once

#include "base/big_count.h"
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
    bool isUnlimited() const { return speed_ == kUnlimitedSpeed; }
    Clock::time_point nextDue() const;

private:
    double speed_ = 1;
    double credit_ = 0;
    Clock::time_point credited_;
};

/// Turns the pacer's steps into generations, for a user whose step is many of them.
class Stride {
public:
    /// A stride that accelerates doubles several times a second, for as long as it keeps up.
    explicit Stride(BigCount size = 1, bool accelerates = false)
        : size_(std::move(size)), accelerates_(accelerates) {}

    const BigCount& size() const { return size_; }
    /// The generations to make now, if any.
    const BigCount& due(Pacer& pacer, Clock::time_point now);
    void made(const BigCount& generations, Clock::time_point now);
    /// Forgets what is left of a batch.
    void drop() { owed_ = 0; }
    Clock::time_point nextDue(const Pacer& pacer) const {
        return owed_ > 0 ? begun_ : pacer.nextDue();
    }

private:
    /// A multiple of every backend's passes.
    static constexpr Index kRound = 192;

    BigCount size_;
    bool accelerates_;
    /// What is left of the present batch, and when that began.
    BigCount owed_;
    Clock::time_point begun_;
    Clock::time_point doubledAt_;
    /// The steps of a batch at unlimited speed, which are fitted to take a frame or a few.
    Index unlimitedSteps_ = 0;
};

} // namespace tessera
