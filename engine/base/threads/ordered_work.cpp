#include "base/threads/ordered_work.h"

#include "base/threads/background_job.h"

#include <utility>

namespace tessera {

OrderedWork::~OrderedWork() {
    {
        const std::scoped_lock lock(mutex_);
        closing_ = true;
        changed_.notify_all();
    }
    for (std::thread& thread : threads_) {
        thread.join();
    }
}

bool OrderedWork::waitForRoom(std::chrono::milliseconds patience) {
    std::unique_lock lock(mutex_);
    return changed_.wait_for(lock, patience, [this] { return hasRoom(); });
}

void OrderedWork::add(Job job) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return hasRoom(); });
    if (failure_) {
        std::rethrow_exception(failure_);
    }
    if (std::ssize(threads_) <= std::min<long>(added_ - finished_, mostThreads_ - 1)) {
        threads_.emplace_back(&OrderedWork::serve, this);
    }
    waiting_.push_back(std::move(job));
    ++added_;
    changed_.notify_all();
}

void OrderedWork::drain() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return finished_ == added_; });
    if (failure_) {
        std::rethrow_exception(failure_);
    }
}

void OrderedWork::serve() {
    const auto attempt = [](const std::function<void()>& action) {
        try {
            const BackgroundJob job;
            action();
            return std::exception_ptr();
        } catch (...) {
            return std::current_exception();
        }
    };
    std::unique_lock lock(mutex_);
    while (true) {
        changed_.wait(lock, [this] { return closing_ || !waiting_.empty(); });
        if (closing_) {
            return;
        }
        const long number = added_ - std::ssize(waiting_);
        Job job = std::move(waiting_.front());
        waiting_.pop_front();
        lock.unlock();
        Finish finish;
        std::exception_ptr failure = attempt([&] { finish = std::exchange(job, {})(); });
        lock.lock();
        changed_.wait(lock, [&] { return finished_ == number; });
        const bool isWanted = !failure_ && !failure;
        lock.unlock();
        failure = isWanted ? attempt(finish) : failure;
        finish = {};
        lock.lock();
        failure_ = failure_ ? failure_ : failure;
        ++finished_;
        changed_.notify_all();
    }
}

} // namespace tessera
