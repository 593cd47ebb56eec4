#include "device/host/parallel_for.h"

#include "base/stopwatch.h"
#include "base/threads/background_job.h"
#include "device/host/thread_governor.h"

#include <omp.h>

#include <atomic>
#include <cmath>
#include <map>

namespace tessera {
namespace {

using Body = std::function<void(Index item, int thread)>;

/// The items of one thread that nobody has started. Each is on a cache line of its own.
struct alignas(64) Share {
    std::atomic<Index> next;
    Index end;
};

void runStatic(int threads, Index count, const Body& body) {
#pragma omp parallel for num_threads(threads) schedule(static)
    for (Index item = 0; item < count; ++item) {
        body(item, omp_get_thread_num());
    }
}

/// A thread works through its own share and then helps with the others. OpenMP's dynamic schedule
/// would deal neighbouring items to different threads, which then fight over cache lines.
void runDynamic(int threads, Index count, const Body& body) {
    std::vector<Share> shares(static_cast<std::size_t>(threads));
    for (int thread = 0; thread < threads; ++thread) {
        shares[thread].next = count * thread / threads;
        shares[thread].end = count * (thread + 1) / threads;
    }
#pragma omp parallel num_threads(threads)
    {
        const int thread = omp_get_thread_num();
        for (int offset = 0; offset < threads; ++offset) {
            Share& share = shares[(thread + offset) % threads];
            // Reading first keeps a finished share in every thread's cache.
            for (Index item = 0; share.next.load(std::memory_order_relaxed) < share.end &&
                                 (item = share.next++) < share.end;) {
                body(item, thread);
            }
        }
    }
}

void runAlone(Index first, Index count, const Body& body) {
    for (Index item = first; item < count; ++item) {
        body(item, 0);
    }
}

void runOnTeam(const Execution& execution, Index count, const Body& body) {
    (execution.schedule == Schedule::Static ? runStatic : runDynamic)(teamSizeOf(execution), count,
                                                                      body);
}

void runGoverned(const Execution& execution, Index count, const Body& body) {
    // A loop is known by its body's type and its rough length.
    thread_local std::map<std::pair<const std::type_info*, int>, ThreadGovernor> governors;
    const std::pair loop{&body.target_type(), std::ilogb(count)};
    const auto items = static_cast<double>(count);
    const Stopwatch spent;
    if (const auto known = governors.find(loop); known != governors.end()) {
        ThreadGovernor& governor = known->second;
        governor.wantsTeam() ? runOnTeam(execution, count, body) : runAlone(0, count, body);
        return governor.note(spent.seconds(), items);
    }
    body(0, 0);
    if (governors.try_emplace(loop, spent.seconds(), items).first->second.wantsTeam()) {
        runOnTeam(execution, count - 1, [&](Index item, int thread) { body(item + 1, thread); });
    } else {
        runAlone(1, count, body);
    }
}

std::atomic<int>& coreSharers() {
    static constinit std::atomic<int> count = 0;
    return count;
}

} // namespace

CoreShare::CoreShare() {
    ++coreSharers();
}

CoreShare::~CoreShare() {
    --coreSharers();
}

int teamSizeOf(const Execution& execution) {
    const int sharers = coreSharers();
    // One thread without a core would hold up the whole team at every barrier.
    const int taken = BackgroundJob::recentCount();
    return sharers > 1 || taken > 0
               ? std::clamp((coreCount() - taken) / std::max(1, sharers), 1, execution.threads)
               : execution.threads;
}

void parallelFor(const Execution& execution, Index count, const Body& body) {
    if (execution.threads <= 1 || count <= 1) {
        runAlone(0, count, body);
    } else {
        (execution.automatic ? runGoverned : runOnTeam)(execution, count, body);
    }
}

} // namespace tessera
