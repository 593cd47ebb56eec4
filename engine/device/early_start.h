#pragma once

// A simulation may start on something general, while its own kernel is compiled.

#include "base/pinned.h"

#include <functional>
#include <future>

namespace tessera {

/// While it lives, this thread's simulations wait for a compiler only so long. Without one they
/// wait to the end, as whatever times or shares out work must.
class EarlyStart : Pinned {
public:
    using Seconds = std::chrono::duration<double>;
    /// Enough for a kernel that is in the cache.
    static constexpr Seconds kMoment{0.1};
    static constexpr Seconds kNever = std::chrono::hours(1);

    explicit EarlyStart(Seconds patience = kMoment);
    ~EarlyStart();

    static Seconds patience();

private:
    Seconds before_;
};

template <class Future> bool isReady(const Future& future, EarlyStart::Seconds patience = {}) {
    return future.wait_for(patience) == std::future_status::ready;
}

enum class Compilation {
    /// Something slower stands in meanwhile.
    Awaited,
    /// It may prove faster than what is running.
    Trial
};

/// On another thread, which is waited for only when this one ends.
void runInBackground(Compilation purpose, std::function<void()> job);

template <class Compile> auto compileInBackground(Compilation purpose, Compile compile) {
    const auto task =
        std::make_shared<std::packaged_task<decltype(compile())()>>(std::move(compile));
    auto result = task->get_future().share();
    runInBackground(purpose, [task] { (*task)(); });
    return result;
}

/// Whether this thread has started an awaited compilation that has not ended.
bool isAwaitingKernel();

} // namespace tessera
