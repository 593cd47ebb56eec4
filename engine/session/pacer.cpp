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

} // namespace tessera
