#include "distribute/runs/run_pool.h"

#include "base/stopwatch.h"
#include "device/host/processor.h"
#include "model/alarm.h"

namespace tessera {

void putBatches(Message& message, const std::vector<RunBatch>& batches) {
    message.put(batches.size());
    for (const RunBatch& batch : batches) {
        message.put(std::array{batch.first, batch.count});
        message.put(batch.contents.bytes());
        message.put(batch.seconds);
    }
}

std::vector<RunBatch> takeBatches(Message& message) {
    std::vector<RunBatch> batches(message.take<std::size_t>());
    for (RunBatch& batch : batches) {
        batch = {message.take<Index>(), message.take<Index>(), Message(message.take<std::string>()),
                 message.take<double>()};
    }
    return batches;
}

RunPool::RunPool(const MapperFactory& factory, const Message& recipe, const Execution& execution,
                 Index mostAtOnce) {
    Execution each = execution;
    Index count = 1;
    if (execution.backend == Backend::OpenMp) {
        const int cores = resolved(execution).threads;
        count = std::clamp<Index>(mostAtOnce, 1, cores);
        each.threads = cores / static_cast<int>(count);
        each.backend = each.threads > 1 ? Backend::OpenMp : Backend::Serial;
    }
    for (; count > 0; --count) {
        threads_.emplace_back(&RunPool::work, this, std::bind_front(factory, recipe, each));
    }
}

RunPool::~RunPool() {
    const std::scoped_lock lock(mutex_);
    cancelled_ = true;
    hasWork_.notify_all();
}

void RunPool::work(const std::function<Mapper()>& makeMapper) try {
    const Alarm alarm([this](double) { return cancelled_.load(); });
    const Mapper mapper = makeMapper();
    for (std::unique_lock lock(mutex_);;) {
        hasWork_.wait(lock, [&] { return cancelled_ || !queue_.empty(); });
        if (cancelled_) {
            return;
        }
        RunBatch batch = std::move(queue_.front());
        queue_.pop_front();
        lock.unlock();
        const Stopwatch spent;
        batch.contents = mapper(batch, cancelled_);
        batch.seconds = spent.seconds();
        lock.lock();
        finished_.push_back(std::move(batch));
        if (--unfinished_ == 0) {
            hasEnded_.notify_one();
        }
    }
} catch (const std::exception&) {
    const std::scoped_lock lock(mutex_);
    error_ = error_ ? error_ : std::current_exception();
    hasEnded_.notify_one();
}

std::vector<RunBatch> RunPool::trade(std::vector<RunBatch> more, double seconds) {
    std::unique_lock lock(mutex_);
    unfinished_ += std::ssize(more);
    std::ranges::move(more, std::back_inserter(queue_));
    hasWork_.notify_all();
    hasEnded_.wait_for(lock, std::chrono::duration<double>(seconds),
                       [&] { return unfinished_ == 0 || error_; });
    if (error_) {
        std::rethrow_exception(error_);
    }
    return std::exchange(finished_, {});
}

} // namespace tessera
