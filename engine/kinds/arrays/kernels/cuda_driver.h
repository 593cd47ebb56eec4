#pragma once

// Runs a launch on a GPU, with a thread for each item. Generated code defines `run`.

#include "kinds/arrays/kernels/operations.h"

#define TESSERA_KERNEL TESSERA_INLINE
#define TESSERA_SHARED __shared__ __align__(16)

namespace tessera::array {

struct Share {
    const Call& call;
};

/// Unlike a trap, this leaves the context alive. Barriers do not wait for threads that have ended.
[[noreturn]] TESSERA_INLINE void endThread() {
    asm volatile("exit;");
    __builtin_unreachable();
}

template <class Value> TESSERA_INLINE Value latest(const Value& shared) {
    return *static_cast<const volatile Value*>(&shared);
}

TESSERA_INLINE Whole lowerTo(Whole& shared, Whole value) {
    return atomicMin(reinterpret_cast<long long*>(&shared), value);
}

/// Keeps the failure if no earlier launch or item has one. Few items get as far as the lock.
__noinline__ void record(Status* status, Whole launch, Whole item, Failure failure) {
    if (lowerTo(status->lastLaunch, launch) < launch || lowerTo(status->item, item) < item) {
        return;
    }
    while (atomicExch(&status->lock, 1) != 0) {
    }
    __threadfence();
    if (latest(status->item) == item) {
        status->failure = failure;
    }
    __threadfence();
    atomicExch(&status->lock, 0);
}

[[noreturn]] TESSERA_INLINE void fail(const Item& item, Failure failure) {
    const Whole* size = item.call.geometry.size;
    record(item.call.status, item.call.launch,
           (item.global[2] * size[1] + item.global[1]) * size[0] + item.global[0], failure);
    endThread();
}

/// Reading host memory is slow, so a thread that does tells the others.
TESSERA_INLINE void stopIfWanted(const Call& call, bool askHost) {
    if (askHost && latest(*call.cancelled) != 0) {
        lowerTo(call.status->lastLaunch, -1);
    }
    if (latest(call.status->lastLaunch) < call.launch) {
        endThread();
    }
}

/// In each turn of a loop that may be long.
TESSERA_INLINE void poll(Item& item) {
    constexpr Whole kCyclesBetweenLooks = 20'000'000;
    if (++item.turns % 64 != 0) {
        return;
    }
    const Whole now = clock64();
    if (item.lastLook == 0) {
        item.lastLook = now;
    } else if (now - item.lastLook > kCyclesBetweenLooks) {
        item.lastLook = now;
        stopIfWanted(item.call, true);
    }
}

/// At the start of each item of a launch that may be long.
TESSERA_INLINE void pollAtStart(const Item& item) {
    const bool leads = threadIdx.x + threadIdx.y + threadIdx.z == 0;
    stopIfWanted(item.call, leads && (blockIdx.x + blockIdx.y + blockIdx.z) % 256 == 0);
}

template <class Body> TESSERA_INLINE void forEachItem(const Share& share, const Body& body) {
    const Call& call = share.call;
    const Whole x = (call.firstBlock[0] + blockIdx.x) * blockDim.x + threadIdx.x;
    const Whole y = (call.firstBlock[1] + blockIdx.y) * blockDim.y + threadIdx.y;
    const Whole z = (call.firstBlock[2] + blockIdx.z) * blockDim.z + threadIdx.z;
    if (x < call.geometry.size[0] && y < call.geometry.size[1] && z < call.geometry.size[2]) {
        Item item = itemAt(call, x, y, z);
        body(item);
    }
}

/// A block, as one of its threads sees it. The thread keeps only its own item's variables.
template <int width, int height, int depth> struct Group {
    static constexpr int kSlots = 1;

    Item leader;

    template <class Body> TESSERA_INLINE void each(const Body& body) { body(leader); }

    template <class Number> TESSERA_INLINE void clear(Number* cells, Whole count) const {
        for (Whole at = (threadIdx.z * height + threadIdx.y) * width + threadIdx.x; at < count;
             at += width * height * depth) {
            cells[at] = 0;
        }
        barrier();
    }

    TESSERA_INLINE void barrier() const { __syncthreads(); }
};

template <int width, int height, int depth, class Body>
TESSERA_INLINE void forEachGroup(const Share& share, const Body& body) {
    const Whole x = share.call.firstBlock[0] + blockIdx.x;
    const Whole y = share.call.firstBlock[1] + blockIdx.y;
    const Whole z = share.call.firstBlock[2] + blockIdx.z;
    Group<width, height, depth> group{
        {share.call,
         {x * width + threadIdx.x, y * height + threadIdx.y, z * depth + threadIdx.z},
         {threadIdx.x, threadIdx.y, threadIdx.z},
         {x, y, z},
         0,
         0,
         0}};
    body(group);
}

TESSERA_INLINE void run(const Share& share);

extern "C" __global__ void __launch_bounds__(TESSERA_THREADS)
    tesseraKernel(const __grid_constant__ Call call) {
    run({call});
}

} // namespace tessera::array

#include "kinds/arrays/kernels/checks.h"
