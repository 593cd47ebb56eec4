#include "device/early_start.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace tessera {
namespace {

struct Job {
    Compilation purpose;
    std::future<void> done;
};

EarlyStart::Seconds& ownPatience() {
    thread_local EarlyStart::Seconds patience = EarlyStart::kNever;
    return patience;
}

std::vector<Job>& jobsUnderWay() {
    thread_local std::vector<Job> jobs;
    std::erase_if(jobs, [](const Job& job) { return isReady(job.done); });
    return jobs;
}

} // namespace

EarlyStart::EarlyStart(Seconds patience) : before_(std::exchange(ownPatience(), patience)) {}

EarlyStart::~EarlyStart() {
    ownPatience() = before_;
}

EarlyStart::Seconds EarlyStart::patience() {
    return ownPatience();
}

void runInBackground(Compilation purpose, std::function<void()> job) {
    // The job's captures must not outlive it until this list is next tidied.
    jobsUnderWay().push_back(
        {purpose, std::async(std::launch::async,
                             [job = std::move(job)]() mutable { std::exchange(job, {})(); })});
}

bool isAwaitingKernel() {
    return std::ranges::count(jobsUnderWay(), Compilation::Awaited, &Job::purpose) > 0;
}

} // namespace tessera
