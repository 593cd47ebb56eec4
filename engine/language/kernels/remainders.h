#pragma once

// Whole quotients of reals, and their remainders. Both are exact: a - floor(a / b) * b is not, as
// each of its steps rounds.

#include "language/kernels/pair.h"
#include "language/kernels/vector_call.h"

namespace tessera::maths {

/// C's fmod, which is exact and so the same in every library, but slow.
struct TruncatedRemainder {
    static TESSERA_INLINE bool isUsual(double a, double b) {
        const double size = abs(b);
        return abs(a) < select(size > 0x1p-900, select(size < 0x1p900, size * 0x1p50, 0.0), 0.0);
    }

    static TESSERA_INLINE double usual(double a, double b) {
        const Pair taken = exactProduct(nearestWhole(abs(a / b)), abs(b));
        const double rest = abs(a) - taken.high - taken.low;
        return withSignOf(rest + select(rest < 0, abs(b), 0.0), a);
    }

    static TESSERA_SELDOM double rare(double a, double b) { return TESSERA_BUILTIN(fmod)(a, b); }
};

TESSERA_VECTOR_CALL(truncatedRemainder, TruncatedRemainder)

/// The remainder that has the sign of b, from the one that has the sign of a.
TESSERA_INLINE double flooredRemainder(double truncated, double b) {
    return truncated + select(truncated * withSignOf(1, b) < 0, b, 0.0);
}

/// Rounds a / b down, given its floored remainder. The quotient itself may have been rounded up to
/// a whole number.
TESSERA_INLINE double flooredQuotient(double quotient, double remainder, double b) {
    const double whole = floor(quotient);
    const double excess = select(abs(remainder) > abs(b) * 0.5, 1.0, 0.0);
    return whole - select(whole == quotient, select(abs(whole) <= 0x1p53, excess, 0.0), 0.0);
}

} // namespace tessera::maths
