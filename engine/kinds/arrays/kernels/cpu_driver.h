#pragma once

// Runs a share of a launch on one CPU thread. Generated code defines `run`.

#include "kinds/arrays/kernels/operations.h"

/// Inlined, its arrays would lose their `__restrict`.
#define TESSERA_KERNEL static __attribute__((noinline))
#define TESSERA_SHARED alignas(64)

namespace tessera::array {

/// Items or, where a kernel has groups, groups.
struct Share {
    const Call& call;
    Whole first;
    Whole end;
};

[[noreturn]] TESSERA_INLINE void fail(const Item& /*item*/, Failure failure) {
    throw failure;
}

/// In each turn of a loop that may be long.
TESSERA_INLINE void poll(const Item& item) {
    if (__atomic_load_n(item.call.cancelled, __ATOMIC_RELAXED) != 0) {
        fail(item, {Fault::Cancelled, 0, 0, 0});
    }
}

/// At the start of each item of a launch that may be long.
TESSERA_INLINE void pollAtStart(const Item& item) {
    poll(item);
}

template <class Body> TESSERA_INLINE void forEachItem(const Share& share, const Body& body) {
    const Whole width = share.call.geometry.size[0];
    const Whole height = share.call.geometry.size[1];
    for (Whole row = share.first / width; row * width < share.end; ++row) {
        const Whole y = row % height;
        const Whole z = row / height;
        const Whole end = least(width, share.end - row * width);
        for (Whole x = most<Whole>(0, share.first - row * width); x < end; ++x) {
            Item item = itemAt(share.call, x, y, z);
            body(item);
        }
    }
}

/// One thread runs a whole group. It takes all items up to a barrier, and then all items on.
template <int width, int height, int depth> struct Group {
    static constexpr int kSlots = width * height * depth;

    /// Decides what all items do alike.
    Item leader;

    template <class Body> TESSERA_INLINE void each(const Body& body) const {
        for (Whole z = 0; z < depth; ++z) {
            for (Whole y = 0; y < height; ++y) {
                for (Whole x = 0; x < width; ++x) {
                    Item item{leader.call,
                              {leader.global[0] + x, leader.global[1] + y, leader.global[2] + z},
                              {x, y, z},
                              {leader.group[0], leader.group[1], leader.group[2]},
                              (z * height + y) * width + x,
                              0,
                              0};
                    body(item);
                }
            }
        }
    }

    template <class Number> TESSERA_INLINE void clear(Number* cells, Whole count) const {
        __builtin_memset(cells, 0, count * sizeof(Number));
    }

    TESSERA_INLINE void barrier() const {}
};

template <int width, int height, int depth, class Body>
TESSERA_INLINE void forEachGroup(const Share& share, const Body& body) {
    const Whole across = share.call.geometry.groups(0);
    const Whole down = share.call.geometry.groups(1);
    for (Whole at = share.first; at < share.end; ++at) {
        Group<width, height, depth> group{itemAt(share.call, at % across * width,
                                                 at / across % down * height,
                                                 at / across / down * depth)};
        body(group);
    }
}

static void run(const Share& share);

extern "C" Failure tesseraKernel(const Call& call, Whole first, Whole end) {
    try {
        run({call, first, end});
        return {};
    } catch (const Failure& failure) {
        return failure;
    }
}

} // namespace tessera::array

#include "kinds/arrays/kernels/checks.h"
