#include "base/threads/background_job.h"

#include "base/stopwatch.h"

#include <atomic>

namespace tessera {
namespace {

std::atomic<int>& runningJobs() {
    static constinit std::atomic<int> count = 0;
    return count;
}

} // namespace

BackgroundJob::BackgroundJob() {
    ++runningJobs();
}

BackgroundJob::~BackgroundJob() {
    --runningJobs();
}

int BackgroundJob::recentCount() {
    constexpr double kMemorySeconds = 0.1;
    thread_local int most = 0;
    thread_local Stopwatch sinceMost;
    const int now = runningJobs();
    if (now > 0 && now >= most) {
        most = now;
        sinceMost = {};
    } else if (most > 0 && sinceMost.seconds() > kMemorySeconds) {
        most = std::max(now, most / 2);
        sinceMost = {};
    }
    return most;
}

} // namespace tessera
