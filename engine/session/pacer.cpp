#include "session/pacer.h"

namespace tessera {
namespace {

/// Steps that fall due faster than the screen shows them are made in batches, which is cheaper.
constexpr double kBatchSeconds = 1.0 / 60;
constexpr double kLongestBacklogSeconds = 0.25;
constexpr Index kUnlimitedBatch = Index{1} << 30;

} // namespace

void Pacer::start(double speed, Clock::time_point now) {
    speed_ = speed;
    credit_ = 1;
    credited_ = now;
}

Index Pacer::due(Clock::time_point now) {
    if (speed_ == kUnlimitedSpeed) {
        return kUnlimitedBatch;
    }
    if (now >= nextDue()) {
        const double earned = std::chrono::duration<double>(now - credited_).count() * speed_;
        credit_ = std::clamp(credit_ + earned, 1.0, 1 + kLongestBacklogSeconds * speed_);
        credited_ = now;
    }
    return static_cast<Index>(credit_);
}

void Pacer::made(Index steps) {
    credit_ -= speed_ == kUnlimitedSpeed ? 0 : static_cast<double>(steps);
}

Clock::time_point Pacer::nextDue() const {
    return credit_ >= 1 ? credited_
                        : credited_ + durationOf(std::max(kBatchSeconds, (1 - credit_) / speed_));
}

const BigCount& Stride::due(Pacer& pacer, Clock::time_point now) {
    if (owed_ <= 0 || (!pacer.isUnlimited() && unlimitedSteps_ > 0)) {
        unlimitedSteps_ =
            pacer.isUnlimited() ? std::max<Index>(unlimitedSteps_, size_ == 1 ? kRound : 1) : 0;
        const Index steps = pacer.isUnlimited() ? unlimitedSteps_ : pacer.due(now);
        pacer.made(steps);
        owed_ = size_ * steps;
        begun_ = now;
    }
    return owed_;
}

void Stride::made(const BigCount& generations, Clock::time_point now) {
    constexpr double kSlowSeconds = 0.25;
    constexpr double kDoublingSeconds = 0.15;
    // Well within what a quadtree's levels allow.
    constexpr int kMostBits = 9000;
    owed_ = owed_ - generations;
    if (owed_ > 0) {
        return;
    }
    const bool isSlow = now - begun_ > durationOf(kSlowSeconds);
    if (isSlow) {
        unlimitedSteps_ = unlimitedSteps_ > 1 ? unlimitedSteps_ / 2 : unlimitedSteps_;
    } else if (now - begun_ < durationOf(4 * kBatchSeconds) && unlimitedSteps_ < kUnlimitedBatch) {
        unlimitedSteps_ *= 2;
    }
    if (accelerates_ && !isSlow && now - doubledAt_ > durationOf(kDoublingSeconds) &&
        size_.bits() < kMostBits) {
        size_ = size_ * 2;
        doubledAt_ = now;
    }
}

} // namespace tessera
