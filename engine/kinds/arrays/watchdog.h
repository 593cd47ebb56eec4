#pragma once

#include "base/stopwatch.h"
#include "model/simulation.h"

#include <condition_variable>
#include <thread>

namespace tessera::array {

/// A step may take for ever, deep in a kernel or a library. So once it has taken long, another
/// thread consults the interrupt.
class Watchdog {
public:
    /// `stop` is called on that thread.
    explicit Watchdog(std::function<void()> stop);

    /// Returns whether it was stopped. What the interrupt threw is thrown on, or else what the work
    /// did.
    bool watch(const Interrupt& interrupt, const std::function<void()>& work);

private:
    void loop(const std::stop_token& closing);

    std::function<void()> stop_;
    std::mutex mutex_;
    std::condition_variable_any wake_;
    /// Null unless there is work to watch.
    const Interrupt* interrupt_ = nullptr;
    Stopwatch age_;
    bool stopped_ = false;
    std::exception_ptr thrown_;
    std::jthread thread_;
};

} // namespace tessera::array
