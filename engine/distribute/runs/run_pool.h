#pragma once

#include "base/pinned.h"
#include "distribute/teams/message.h"

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <thread>

namespace tessera {

/// Some runs that follow each other in a study.
struct RunBatch {
    Index first = 0;
    Index count = 1;
    /// On the way out, whatever else they need. On the way back, their results.
    Message contents;
    /// How long they took.
    double seconds = 0;
};

void putBatches(Message& message, const std::vector<RunBatch>& batches);
std::vector<RunBatch> takeBatches(Message& message);

/// Makes runs on one thread, and may keep what speeds up the next. It returns their results, of
/// which a run that blows up is one. What it throws ends the study.
using Mapper = std::function<Message(RunBatch& batch, const std::atomic<bool>& cancelled)>;
/// A recipe tells any process all that it needs to make a study's runs.
using MapperFactory = std::function<Mapper(Message recipe, const Execution& execution)>;

/// Threads that take batches from a queue as they become free.
class RunPool : Pinned {
public:
    /// The threads of `openmp` each make a run of their own, unless fewer runs are wanted at once.
    RunPool(const MapperFactory& factory, const Message& recipe, const Execution& execution,
            Index mostAtOnce);
    ~RunPool();

    Index threads() const { return std::ssize(threads_); }
    /// Adds to the queue, and waits until all is done or the time is up. Returns the batches that
    /// have been finished since the last call, or throws what a mapper has thrown.
    std::vector<RunBatch> trade(std::vector<RunBatch> more, double seconds);

private:
    void work(const std::function<Mapper()>& makeMapper);

    std::mutex mutex_;
    std::condition_variable hasWork_;
    std::condition_variable hasEnded_;
    std::deque<RunBatch> queue_;
    std::vector<RunBatch> finished_;
    Index unfinished_ = 0;
    std::exception_ptr error_;
    std::atomic<bool> cancelled_ = false;
    std::vector<std::jthread> threads_;
};

} // namespace tessera
