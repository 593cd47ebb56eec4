#include "kinds/automata/quadtree/node_table.h"

#include "base/errors.h"
#include "device/host/parallel_for.h"

namespace tessera {
namespace {

/// Of a huge page.
constexpr Index kPageWords = 1 << 19;

} // namespace

void WordArray::resize(Index words) {
    constexpr Index kSmallWords = 1 << 18;
    if (words <= kSmallWords) {
        std::vector<Line> lines(ceilDiv(words, 8));
        std::copy_n(data_, std::min(words, size_), lines.front().words.data());
        small_ = std::move(lines);
        large_ = {};
        data_ = small_.front().words.data();
    } else {
        std::fill(data_ + std::min(words, size_), data_ + std::min(size_, words + 2 * kSmallWords),
                  0);
        large_.resize(4 * words);
        std::copy_n(data_, small_.empty() ? 0 : size_, large_.as<std::uint32_t>());
        small_ = std::vector<Line>();
        data_ = large_.as<std::uint32_t>();
    }
    size_ = words;
}

void WordArray::mapFrom(Index first, const Execution& execution) {
    if (execution.threads > 1 && small_.empty()) {
        const Index start = ceilDiv(first, kPageWords);
        parallelFor(execution, ceilDiv(size_, kPageWords) - start,
                    [&](Index page, int) { data_[(start + page) * kPageWords] = 0; });
    }
}

NodeTable::NodeTable(int keyWords, bool hasMemory)
    : keyWords_(keyWords), width_(keyWords + (hasMemory ? 2 : 0)) {
    reserve(1);
}

std::pair<Index, Index> NodeTable::capacitiesFor(Index nodes) const {
    const Index held = nodes_.size() / width_;
    // At most five eighths of the slots are used, so few buckets overflow.
    const auto slots =
        static_cast<Index>(std::bit_ceil(static_cast<std::uint64_t>(nodes * 8 / 5 + 16)));
    return {nodes <= held ? held : nodes + nodes / 2 + 8, std::max(slots, slots_.size())};
}

Index NodeTable::bytesWith(Index more, int threads) const {
    const auto [nodes, slots] = capacitiesFor(size_ + withSpares(more, threads));
    return 4 * (nodes * width_ + slots);
}

void NodeTable::reserve(Index more, const Execution& execution,
                        const std::function<void()>& check) {
    constexpr Index kMostSlots = Index{1} << 31;
    runs_.resize(
        std::max<std::size_t>(runs_.size(), execution.threads > 1 ? execution.threads : 0));
    if (hasRoom(more, execution.threads)) {
        return;
    }
    const auto [nodes, slots] = capacitiesFor(size_ + withSpares(more, execution.threads));
    if (slots > kMostSlots) {
        throw MemoryError("the pattern has over 1,300 million distinct squares of one size");
    }
    if (nodes * width_ > nodes_.size()) {
        const Index before = nodes_.size();
        nodes_.resize(nodes * width_);
        nodes_.mapFrom(before, execution);
    }
    if (slots > slots_.size() || room_ == 0) {
        room_ = 0;
        reindex(slots, execution, check);
    }
    room_ = std::min(nodes, slots * 5 / 8);
}

NodeId NodeTable::intern(const std::uint32_t* key) {
    if (!hasRoom(1)) {
        reserve(1);
    }
    // A length that is known when compiling makes the commonest case much quicker.
    return keyWords_ == 4 ? findOrAdd<false>(key, 4, hashOf(key, 4), 0)
                          : findOrAdd<false>(key, keyWords_, hashOf(key, keyWords_), 0);
}

void NodeTable::internMany(const std::uint32_t* keys, std::span<NodeId> found) {
    const Index count = std::ssize(found);
    if (!hasRoom(count)) {
        reserve(count);
    }
    for (Index first = 0; first < count; first += kMostAtOnce) {
        internAll<4, false>(keys + 4 * first,
                            static_cast<int>(std::min<Index>(kMostAtOnce, count - first)),
                            found.data() + first, 0);
    }
}

void NodeTable::reindex(Index slotCount, const Execution& execution,
                        const std::function<void()>& check) {
    constexpr Index kNodesPerTask = 1 << 14;
    constexpr Index kTasksBetweenChecks = 16;
    const auto inTasks = [&](Index count, Index perTask, const auto& visit) {
        const Index between = kTasksBetweenChecks * perTask * std::max(1, execution.threads);
        for (Index first = 0; first < count; first += between) {
            if (first > 0 && check) {
                check();
            }
            const Index end = std::min(count, first + between);
            parallelFor(execution, ceilDiv(end - first, perTask), [&](Index task, int) {
                visit(first + task * perTask, std::min(end, first + (task + 1) * perTask));
            });
        }
    };
    // Pages that are mapped already are far cheaper to clear than new ones are to get. A new one
    // needs only a touch.
    const Index before = slots_.size();
    slots_.resize(slotCount);
    inTasks(slotCount, kPageWords, [&](Index first, Index end) {
        std::fill(slots_.data() + first, slots_.data() + std::clamp(before, first + 1, end), 0);
    });
    nodeMask_ = static_cast<std::uint32_t>(slotCount - 1);
    bucketShift_ = 64 - std::countr_zero(static_cast<std::uint64_t>(slotCount / kBucketSlots));
    inTasks(size_, kNodesPerTask, [&](Index first, Index end) {
        const auto from = static_cast<NodeId>(first);
        const auto to = static_cast<NodeId>(end);
        execution.threads > 1 ? indexNodes<true>(from, to) : indexNodes<false>(from, to);
    });
}

template <bool kShared> void NodeTable::indexNodes(NodeId first, NodeId end) {
    constexpr NodeId kAhead = 32;
    const std::uint64_t emptyHash = hashOf(at(0), keyWords_);
    std::array<std::uint64_t, kAhead> hashes{};
    for (NodeId ahead = first; ahead < end + kAhead; ++ahead) {
        const NodeId node = ahead - kAhead;
        const std::uint64_t hash = hashes[ahead % kAhead];
        if (ahead < end) {
            hashes[ahead % kAhead] = hashOf(at(ahead), keyWords_);
            __builtin_prefetch(bucketOf(hashes[ahead % kAhead]));
        }
        const bool isUnused = ahead < first + kAhead || (hash == emptyHash && node != 0 &&
                                                         areEqual(at(node), at(0), keyWords_));
        if (isUnused) {
            continue;
        }
        for (std::uint32_t* bucket = bucketOf(hash);;) {
            const int slot = std::countr_one(probe<kShared>(bucket, 0, nodeMask_).used);
            if (std::uint32_t unused = 0; slot == kBucketSlots) {
                bucket = bucketAfter(bucket);
            } else if (!kShared) {
                bucket[slot] = tagOf(hash, nodeMask_) | node;
                break;
            } else if (std::atomic_ref(bucket[slot])
                           .compare_exchange_strong(unused, tagOf(hash, nodeMask_) | node,
                                                    std::memory_order_relaxed)) {
                break;
            }
        }
    }
}

void NodeTable::shrink() {
    std::ranges::fill(runs_, Run{});
    nodes_.resize(Index{size_} * width_);
    slots_ = {};
    room_ = 0;
    reserve(1);
}

} // namespace tessera
