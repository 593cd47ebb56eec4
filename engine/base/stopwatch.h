#pragma once

#include "base/pinned.h"

#include <chrono>

namespace tessera {

class Stopwatch {
public:
    double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }
    void restart() { start_ = Clock::now(); }

private:
    using Clock = std::chrono::steady_clock;
    Clock::time_point start_ = Clock::now();
};

/// Adds its own lifetime to a total of seconds.
class ScopedTimer : Pinned {
public:
    explicit ScopedTimer(double& total) : total_(&total) {}
    ~ScopedTimer() { *total_ += stopwatch_.seconds(); }

private:
    double* total_;
    Stopwatch stopwatch_;
};

} // namespace tessera
