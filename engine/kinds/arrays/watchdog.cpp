#include "kinds/arrays/watchdog.h"

#include <utility>

namespace tessera::array {
namespace {

/// Less work is quicker to finish than to do again.
constexpr double kLongSeconds = 0.25;
constexpr std::chrono::milliseconds kBetweenLooks{25};

} // namespace

Watchdog::Watchdog(std::function<void()> stop)
    : stop_(std::move(stop)), thread_([this](const std::stop_token& closing) { loop(closing); }) {}

bool Watchdog::watch(const std::function<void()>& work) {
    std::unique_lock lock(mutex_);
    alarm_ = Alarm::current();
    stopped_ = false;
    age_.restart();
    lock.unlock();
    wake_.notify_one();
    std::exception_ptr failure;
    try {
        work();
    } catch (...) {
        failure = std::current_exception();
    }
    lock.lock();
    alarm_ = nullptr;
    if (failure) {
        std::rethrow_exception(failure);
    }
    return stopped_;
}

void Watchdog::loop(const std::stop_token& closing) {
    std::unique_lock lock(mutex_);
    const auto watching = [this] { return alarm_ != nullptr && !stopped_; };
    while (wake_.wait(lock, closing, watching)) {
        wake_.wait_for(lock, closing, kBetweenLooks, [] { return false; });
        if (!watching() || age_.seconds() < kLongSeconds) {
            continue;
        }
        stopped_ = alarm_->rings(age_.seconds());
        if (stopped_) {
            stop_();
        }
    }
}

} // namespace tessera::array
