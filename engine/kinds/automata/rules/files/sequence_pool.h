#pragma once

#include "base/region.h"

#include <cstdint>
#include <span>
#include <vector>

namespace tessera {

/// Numbers distinct sequences from 0, in the order in which they are first seen.
class SequencePool {
public:
    using Sequence = std::span<const std::uint32_t>;

    /// The sequence must not lie in the pool.
    std::uint32_t numberOf(Sequence sequence);
    /// Valid until the next `numberOf`.
    Sequence operator[](std::uint32_t number) const {
        return Sequence(values_).subspan(starts_[number], starts_[number + 1] - starts_[number]);
    }
    std::uint32_t size() const { return static_cast<std::uint32_t>(starts_.size() - 1); }
    Index bytes() const {
        return 4 * (std::ssize(values_) + std::ssize(starts_) + std::ssize(slots_));
    }

private:
    static constexpr std::uint32_t kFree = UINT32_MAX;

    /// Where the sequence's number is, or should go.
    std::uint32_t& slotOf(Sequence sequence);

    std::vector<std::uint32_t> values_;
    std::vector<std::uint32_t> starts_{0};
    /// A hash table with linear probing, at most half full.
    std::vector<std::uint32_t> slots_ = std::vector<std::uint32_t>(16, kFree);
};

} // namespace tessera
