#pragma once

#include "base/stopwatch.h"
#include "model/alarm.h"

#include <condition_variable>
#include <thread>

namespace tessera::array {

/// Stops a step that runs for too long, deep in a kernel or a library. Once the step has taken a
/// while, a second thread consults the stepping thread's alarms, and nothing else of that thread.
class Watchdog {
public:
    /// `stop` is called on the watching thread.
    explicit Watchdog(std::function<void()> stop);

    /// Runs `work` under watch, and returns whether it was stopped.
    bool watch(const std::function<void()>& work);

private:
    void loop(const std::stop_token& closing);

    std::function<void()> stop_;
    std::mutex mutex_;
    std::condition_variable_any wake_;
    /// Null unless there is work to watch.
    const Alarm* alarm_ = nullptr;
    Stopwatch age_;
    bool stopped_ = false;
    std::jthread thread_;
};

} // namespace tessera::array
