#include "kinds/automata/rules/range_counts.h"

#include <algorithm>

namespace tessera {

CountSet::CountSet(std::vector<CountRange> ranges) {
    std::erase_if(ranges, [](CountRange range) { return range.low > range.high; });
    std::ranges::sort(ranges, {}, &CountRange::low);
    for (const CountRange range : ranges) {
        if (!ranges_.empty() && range.low <= ranges_.back().high + 1) {
            ranges_.back().high = std::max(ranges_.back().high, range.high);
        } else {
            ranges_.push_back(range);
        }
    }
}

bool CountSet::contains(int count) const {
    const auto range = std::ranges::lower_bound(ranges_, count, {}, &CountRange::high);
    return range != ranges_.end() && range->low <= count;
}

CountSet CountSet::shifted(int offset) const {
    std::vector<CountRange> ranges = ranges_;
    for (CountRange& range : ranges) {
        range = {range.low + offset, range.high + offset};
    }
    return CountSet(std::move(ranges));
}

CountSet CountSet::reversed(int highest) const {
    std::vector<CountRange> ranges = ranges_;
    for (CountRange& range : ranges) {
        range = {std::max(0, highest - range.high), highest - range.low};
    }
    return CountSet(std::move(ranges));
}

CountSet CountSet::inverted(int highest) const {
    std::vector<CountRange> gaps;
    int low = 0;
    for (const CountRange range : ranges_) {
        gaps.push_back({low, std::min(range.low - 1, highest)});
        low = range.high + 1;
    }
    gaps.push_back({low, highest});
    return CountSet(std::move(gaps));
}

CountSet CountSet::united(const CountSet& other) const {
    std::vector<CountRange> ranges = ranges_;
    ranges.insert(ranges.end(), other.ranges_.begin(), other.ranges_.end());
    return CountSet(std::move(ranges));
}

} // namespace tessera
