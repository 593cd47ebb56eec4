#pragma once

#include "kinds/arrays/compiler/expression.h"

#include <limits>

namespace tessera::array {

/// The values that an Integer may have. By default, any.
struct Interval {
    Whole low = std::numeric_limits<Whole>::min();
    Whole high = std::numeric_limits<Whole>::max();

    static Interval just(Whole value) { return {value, value}; }
    bool empty() const { return low > high; }
    bool isExact() const { return low == high; }
    bool contains(Whole value) const { return low <= value && value <= high; }
    Interval both(const Interval& other) const {
        return {std::max(low, other.low), std::min(high, other.high)};
    }
    Interval either(const Interval& other) const {
        return {std::min(low, other.low), std::max(high, other.high)};
    }
};

/// Holds every result of an operation on Integers, from Op::Not on. A unary one ignores `b`.
Interval resultsOf(Op op, const Interval& a, const Interval& b);

} // namespace tessera::array
