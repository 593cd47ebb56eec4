#pragma once

#include "base/pinned.h"

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace tessera {

/// Runs jobs on several threads, such as compressing, and then what each returns, such as writing,
/// one at a time and in the order of the jobs. After one has thrown, no later one is finished.
/// Only a few may wait, so slow work slows the caller rather than filling memory.
class OrderedWork : Pinned {
public:
    using Finish = std::function<void()>;
    using Job = std::function<Finish()>;

    /// Threads start only as they are needed.
    explicit OrderedWork(int mostThreads) : mostThreads_(mostThreads) {}
    /// Drops the jobs that have not started.
    ~OrderedWork();

    /// True as soon as `add` would not block, which includes when it would throw.
    bool waitForRoom(std::chrono::milliseconds patience);
    /// This and `drain` throw what an earlier job threw.
    void add(Job job);
    /// Waits until every job is finished.
    void drain();

private:
    bool hasRoom() const { return failure_ || added_ - finished_ < mostThreads_ + 2; }
    void serve();

    const int mostThreads_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<Job> waiting_;
    long added_ = 0;
    long finished_ = 0;
    bool closing_ = false;
    std::exception_ptr failure_;
    std::vector<std::thread> threads_;
};

} // namespace tessera
