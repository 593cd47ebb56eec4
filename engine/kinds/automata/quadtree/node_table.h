#pragma once

#include "device/execution.h"
#include "device/host/host_memory.h"

#include <emmintrin.h>

#include <atomic>
#include <bit>
#include <cstring>
#include <functional>
#include <span>

namespace tessera {

/// A node's number within its level of a quadtree. Node 0 is the empty one.
using NodeId = std::uint32_t;

/// Zeroed 32-bit words. A small array is on the heap, and a large one on huge pages.
class WordArray {
public:
    std::uint32_t* data() const { return data_; }
    Index size() const { return size_; }
    /// Keeps the words that still fit.
    void resize(Index words);
    /// Has threads share the clearing of the new pages from this word on. Otherwise they would all
    /// wait for each page together, when they come to it.
    void mapFrom(Index first, const Execution& execution);

private:
    /// The unit of allocation, so that no bucket of an index straddles two cache lines.
    struct alignas(32) Line {
        std::array<std::uint32_t, 8> words;
    };

    std::vector<Line> small_;
    HostBuffer large_;
    std::uint32_t* data_ = nullptr;
    Index size_ = 0;
};

/// The distinct nodes of one level. Each is a key of some words, perhaps followed by two words
/// of memory for its user, which start as all ones.
///
/// Nodes lie in the order that they were made, so those that are used together share cache lines.
/// An index of buckets finds a node by its key. Each slot there has a node's number and some bits
/// of its hash, so looking for a new key seldom reads any node.
class NodeTable {
public:
    static constexpr int kMostAtOnce = 256;

    /// `keyWords` is a multiple of 4.
    NodeTable(int keyWords, bool hasMemory);

    int keyWords() const { return keyWords_; }
    std::uint32_t* at(NodeId node) const { return nodes_.data() + std::size_t{node} * width_; }
    /// Every node's number is below this.
    NodeId size() const { return size_; }
    Index bytes() const { return 4 * (nodes_.size() + slots_.size()); }

    bool hasRoom(Index more, int threads = 1) const {
        return size_ + withSpares(more, threads) <= room_;
    }
    /// What `bytes` would be after `reserve`.
    Index bytesWith(Index more, int threads) const;
    /// Makes room for so many nodes, which may come from all of the execution's threads at once.
    /// `check` is called now and then if that takes long, and may throw: the next call starts anew.
    void reserve(Index more, const Execution& execution = {.threads = 1},
                 const std::function<void()>& check = {});

    /// Finds or makes the node with this key.
    NodeId intern(const std::uint32_t* key);
    /// Does so for up to kMostAtOnce keys, whose cache misses then overlap. There must be room.
    /// `kKeyWords` is 4 above the leaves. For those it is their length, or 0 to look that up. With
    /// `kShared`, other threads may be calling this too.
    template <int kKeyWords, bool kShared>
    void internAll(const std::uint32_t* keys, int count, NodeId* found, int thread);

    /// Does so for any number of keys of 4 words, and makes room itself.
    void internMany(const std::uint32_t* keys, std::span<NodeId> found);

    /// Keeps only the nodes whose entry is not 0, and sets each entry to its node's new number.
    /// `renumber(words)` updates what a kept node refers to.
    template <class Renumber> void keepOnly(std::span<NodeId> entries, const Renumber& renumber);

private:
    static constexpr int kBucketSlots = 8;
    /// Threads take unused numbers in runs of this many.
    static constexpr NodeId kRunLength = 128;
    /// Set in every slot that is in use.
    static constexpr std::uint32_t kUsed = 1U << 31U;

    struct alignas(64) Run {
        NodeId next = 0;
        NodeId end = 0;
    };
    /// A bit for each slot of a bucket.
    struct Probe {
        unsigned matching;
        unsigned used;
    };

    static Index withSpares(Index more, int threads) {
        return more + (threads > 1 ? Index{threads} * kRunLength : 0);
    }
    static std::uint64_t hashOf(const std::uint32_t* key, int words);
    static bool areEqual(const std::uint32_t* key, const std::uint32_t* other, int words);
    std::uint32_t* bucketOf(std::uint64_t hash) const {
        return slots_.data() + (hash >> bucketShift_) * kBucketSlots;
    }
    std::uint32_t* bucketAfter(const std::uint32_t* bucket) const {
        return slots_.data() + ((bucket - slots_.data() + kBucketSlots) & nodeMask_);
    }
    static std::uint32_t tagOf(std::uint64_t hash, std::uint32_t nodeMask) {
        return (static_cast<std::uint32_t>(hash) | kUsed) & ~nodeMask;
    }
    template <bool kShared> static std::uint32_t load(std::uint32_t& slot) {
        return kShared ? std::atomic_ref(slot).load(std::memory_order_acquire) : slot;
    }
    template <bool kShared>
    static Probe probe(std::uint32_t* bucket, std::uint32_t tag, std::uint32_t nodeMask);
    template <bool kShared>
    NodeId findOrAdd(const std::uint32_t* key, int words, std::uint64_t hash, int thread);
    /// The numbers of nodes and of slots that `reserve` leaves room for.
    std::pair<Index, Index> capacitiesFor(Index nodes) const;
    void reindex(Index slotCount, const Execution& execution, const std::function<void()>& check);
    template <bool kShared> void indexNodes(NodeId first, NodeId end);
    void shrink();

    int keyWords_;
    int width_;
    WordArray nodes_;
    WordArray slots_;
    std::uint32_t nodeMask_ = 0;
    int bucketShift_ = 0;
    /// How many nodes fit. It is 0 while the index is incomplete.
    Index room_ = 0;
    std::vector<Run> runs_;
    /// On a cache line of its own, as threads write it while they read the members above.
    alignas(64) NodeId size_ = 1;
};

inline std::uint64_t NodeTable::hashOf(const std::uint32_t* key, int words) {
    __extension__ using Wide = unsigned __int128;
    std::uint64_t hash = 0x8BB84B93962EACC9;
    for (int at = 0; at < words; at += 4) {
        std::array<std::uint64_t, 2> halves{};
        std::memcpy(halves.data(), key + at, sizeof halves);
        const Wide product = Wide{halves[0] ^ 0x2D358DCCAA6C78A5} * (halves[1] ^ hash);
        hash = static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64U);
    }
    return std::rotl(hash, 31) * 0x9E3779B97F4A7C15;
}

inline bool NodeTable::areEqual(const std::uint32_t* key, const std::uint32_t* other, int words) {
    __m128i equal = _mm_set1_epi8(-1);
    for (int at = 0; at < words; at += 4) {
        equal &= _mm_cmpeq_epi32(_mm_loadu_si128(reinterpret_cast<const __m128i*>(key + at)),
                                 _mm_loadu_si128(reinterpret_cast<const __m128i*>(other + at)));
    }
    return _mm_movemask_epi8(equal) == 0xFFFF;
}

template <bool kShared>
NodeTable::Probe NodeTable::probe(std::uint32_t* bucket, std::uint32_t tag,
                                  std::uint32_t nodeMask) {
    const auto half = [bucket](int first) {
        if constexpr (kShared) {
            const auto slot = [&](int at) {
                return static_cast<int>(load<true>(bucket[first + at]));
            };
            return _mm_setr_epi32(slot(0), slot(1), slot(2), slot(3));
        } else {
            return _mm_load_si128(reinterpret_cast<const __m128i*>(bucket + first));
        }
    };
    const __m128i low = half(0);
    const __m128i high = half(4);
    const auto matches = [&](__m128i index) {
        return _mm_cmpeq_epi32(index & _mm_set1_epi32(static_cast<int>(~nodeMask)),
                               _mm_set1_epi32(static_cast<int>(tag)));
    };
    const auto signs = static_cast<unsigned>(_mm_movemask_epi8(
        _mm_packs_epi16(_mm_packs_epi32(matches(low), matches(high)), _mm_packs_epi32(low, high))));
    return {signs & 0xFFU, signs >> 8U};
}

template <bool kShared>
[[gnu::always_inline]] inline NodeId NodeTable::findOrAdd(const std::uint32_t* key, int words,
                                                          std::uint64_t hash, int thread) {
    const std::uint32_t tag = tagOf(hash, nodeMask_);
    for (std::uint32_t* bucket = bucketOf(hash);;) {
        const auto [matching, used] = probe<kShared>(bucket, tag, nodeMask_);
        for (unsigned left = matching; left != 0; left &= left - 1) {
            const NodeId node = load<kShared>(bucket[std::countr_zero(left)]) & nodeMask_;
            if (areEqual(key, at(node), words)) {
                return node;
            }
        }
        if (used == 0xFFU) {
            bucket = bucketAfter(bucket);
            continue;
        }
        if (kShared && runs_[thread].next == runs_[thread].end) {
            const NodeId first =
                std::atomic_ref(size_).fetch_add(kRunLength, std::memory_order_relaxed);
            runs_[thread] = {first, first + kRunLength};
        }
        NodeId& next = kShared ? runs_[thread].next : size_;
        std::uint32_t* node = at(next);
        std::memcpy(node, key, sizeof *key * words);
        if (width_ > words) {
            node[words] = node[words + 1] = ~0U;
        }
        std::uint32_t& slot = bucket[std::countr_one(used)];
        if (!kShared) {
            slot = tag | next;
            return next++;
        }
        if (std::uint32_t unused = 0; std::atomic_ref(slot).compare_exchange_strong(
                unused, tag | next, std::memory_order_acq_rel)) {
            return next++;
        }
        // Another thread took the slot, perhaps for this very key. An unused node has a key of
        // zeros.
        std::memset(node, 0, sizeof *key * words);
    }
}

template <int kKeyWords, bool kShared>
void NodeTable::internAll(const std::uint32_t* keys, int count, NodeId* found, int thread) {
    const std::ptrdiff_t words = kKeyWords != 0 ? kKeyWords : keyWords_;
    const auto length = static_cast<int>(words);
    // The loops have no branches, and no store whose address waits for a load. So each keeps many
    // cache misses under way. The members are copied, as the stores might otherwise alias them.
    std::uint32_t* const index = slots_.data();
    const std::uint32_t* const nodes = nodes_.data();
    const std::size_t width = kKeyWords == 4 ? 6 : width_;
    const int shift = bucketShift_;
    const std::uint32_t nodeMask = nodeMask_;
    std::array<std::uint64_t, kMostAtOnce> hashes;
    for (int key = 0; key < count; ++key) {
        hashes[key] = hashOf(keys + key * words, length);
        __builtin_prefetch(index + (hashes[key] >> shift) * kBucketSlots);
    }
    for (int key = 0; key < count; ++key) {
        std::uint32_t* bucket = index + (hashes[key] >> shift) * kBucketSlots;
        const unsigned matching =
            probe<kShared>(bucket, tagOf(hashes[key], nodeMask), nodeMask).matching;
        const NodeId likely = load<kShared>(bucket[std::countr_zero(matching | 0x80U)]) & nodeMask &
                              (matching != 0 ? ~0U : 0);
        found[key] = likely;
        __builtin_prefetch(nodes + likely * width);
        __builtin_prefetch(nodes + likely * width + (kKeyWords == 4 ? 4 : width - 1));
    }
    for (int first = 0; first < count; first += 64) {
        std::uint64_t wrong = 0;
        for (int key = std::min(count, first + 64) - 1; key >= first; --key) {
            wrong = 2 * wrong +
                    (areEqual(keys + key * words, nodes + found[key] * width, length) ? 0 : 1);
        }
        for (; wrong != 0; wrong &= wrong - 1) {
            const int key = first + std::countr_zero(wrong);
            found[key] = findOrAdd<kShared>(keys + key * words, length, hashes[key], thread);
        }
    }
}

template <class Renumber>
void NodeTable::keepOnly(std::span<NodeId> entries, const Renumber& renumber) {
    NodeId kept = 1;
    entries[0] = 0;
    for (NodeId node = 1; node < size_; ++node) {
        if (entries[node] != 0) {
            std::memmove(at(kept), at(node), sizeof(std::uint32_t) * width_);
            renumber(at(kept));
            entries[node] = kept++;
        }
    }
    size_ = kept;
    shrink();
}

} // namespace tessera
