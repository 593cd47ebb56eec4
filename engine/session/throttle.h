#pragma once

#include <algorithm>
#include <chrono>

namespace tessera {

using Clock = std::chrono::steady_clock;
inline constexpr Clock::time_point kNever = Clock::time_point::max();

inline Clock::duration durationOf(double seconds) {
    return std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
}

/// Lets a recurring job run once a period, on average, and take at most a share of the time.
class Throttle {
public:
    Throttle(double periodSeconds, double share)
        : period_(durationOf(periodSeconds)), share_(share) {}

    Clock::time_point readyAt() const { return readyAt_; }
    Clock::duration lastCost() const { return lastCost_; }
    bool ready() const { return Clock::now() >= readyAt_; }
    void release() { readyAt_ = {}; }

    template <class Job> void run(const Job& job) {
        const Clock::time_point start = Clock::now();
        job();
        // Counting from when it was due keeps the rate up although each run starts a little late.
        const Clock::time_point due =
            start - readyAt_ < period_ ? std::min(readyAt_, start) : start;
        lastCost_ = Clock::now() - start;
        const auto rest = std::chrono::duration_cast<Clock::duration>(lastCost_ / share_);
        readyAt_ = std::max(due + period_, start + rest);
    }

private:
    Clock::duration period_;
    double share_;
    Clock::time_point readyAt_;
    Clock::duration lastCost_{};
};

} // namespace tessera
