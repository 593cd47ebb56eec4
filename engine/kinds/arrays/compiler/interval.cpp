#include "kinds/arrays/compiler/interval.h"

namespace tessera::array {
namespace {

__extension__ using Wide = __int128;

/// For an operation whose extremes lie at the corners. If one wraps round, anything may result.
template <class Operation>
Interval fromCorners(const Interval& a, const Interval& b, const Operation& operation) {
    const auto [low, high] = std::minmax<Wide>(
        {operation(Wide{a.low}, Wide{b.low}), operation(Wide{a.low}, Wide{b.high}),
         operation(Wide{a.high}, Wide{b.low}), operation(Wide{a.high}, Wide{b.high})});
    const Interval any;
    return low < any.low || high > any.high
               ? any
               : Interval{static_cast<Whole>(low), static_cast<Whole>(high)};
}

} // namespace

Interval resultsOf(Op op, const Interval& a, const Interval& b) {
    switch (op) {
    case Op::Negate:
        return resultsOf(Op::Subtract, Interval::just(0), a);
    case Op::Magnitude: {
        const Interval negated = resultsOf(Op::Negate, a, b);
        const Interval hull = a.either(negated);
        return a.contains(Interval{}.low)
                   ? hull
                   : Interval{std::max({Whole{0}, a.low, negated.low}), hull.high};
    }
    case Op::Add:
        return fromCorners(a, b, std::plus());
    case Op::Subtract:
        return fromCorners(a, b, std::minus());
    case Op::Multiply:
        return fromCorners(a, b, std::multiplies());
    case Op::Divide:
        return b.contains(0) ? Interval{} : fromCorners(a, b, std::divides());
    case Op::Modulo:
        if (b.low <= 0) {
            return {};
        }
        return {0, a.low >= 0 ? std::min(a.high, b.high - 1) : b.high - 1};
    case Op::Least:
        return {std::min(a.low, b.low), std::min(a.high, b.high)};
    case Op::Most:
        return {std::max(a.low, b.low), std::max(a.high, b.high)};
    default:
        return {};
    }
}

} // namespace tessera::array
