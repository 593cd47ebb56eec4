#pragma once

// The arithmetic of array programs, as every backend carries it out. Reals round to nearest, one
// operation at a time. Integers wrap round. There are no standard headers.

#include "kinds/arrays/kernels/call.h"
#include "language/kernels/remainders.h"
#include "language/kernels/trigonometry.h"

namespace tessera::array {

using Bits = unsigned long;
using maths::floor;
using maths::Pair;
using maths::sameBits;
using maths::sqrt;

TESSERA_INLINE Whole add(Whole a, Whole b) {
    return static_cast<Whole>(static_cast<Bits>(a) + static_cast<Bits>(b));
}
TESSERA_INLINE Whole subtract(Whole a, Whole b) {
    return static_cast<Whole>(static_cast<Bits>(a) - static_cast<Bits>(b));
}
TESSERA_INLINE Whole multiply(Whole a, Whole b) {
    return static_cast<Whole>(static_cast<Bits>(a) * static_cast<Bits>(b));
}
TESSERA_INLINE Whole negate(Whole a) {
    return subtract(0, a);
}
TESSERA_INLINE Whole magnitude(Whole a) {
    return a < 0 ? negate(a) : a;
}
TESSERA_INLINE double magnitude(double a) {
    return maths::abs(a);
}

/// Towards zero. Here and in `modulo`, `b` is not zero.
TESSERA_INLINE Whole divide(Whole a, Whole b) {
    return b == -1 ? negate(a) : a / b;
}
/// With the sign of `b`.
TESSERA_INLINE Whole modulo(Whole a, Whole b) {
    const Whole rest = b == -1 ? 0 : a % b;
    return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

/// With the sign of `b`.
template <class Real> TESSERA_INLINE Real realModulo(Real a, Real b) {
    return maths::flooredRemainder(maths::truncatedRemainder(a, b), b);
}

/// Towards zero.
template <class Real> TESSERA_INLINE Real wholeQuotient(Real a, Real b) {
    const double size =
        maths::flooredQuotient(magnitude(a / b), magnitude(maths::truncatedRemainder(a, b)), b);
    return maths::withSignOf(size, a / b);
}

TESSERA_INLINE bool fitsWhole(double a) {
    return a >= -0x1p63 && a < 0x1p63;
}

/// Towards zero. Processors differ on what does not fit, which a check has ruled out.
TESSERA_INLINE Whole toWhole(double a) {
    return static_cast<Whole>(fitsWhole(a) ? a : 0);
}

TESSERA_INLINE double power(double base, double exponent) {
    return maths::pow<Pair>(base, exponent).product();
}

TESSERA_INLINE double power(double base, Whole exponent) {
    if (exponent >= -maths::kMostFactors && exponent <= maths::kMostFactors) {
        return maths::wholePower<Pair>(base, static_cast<int>(exponent)).product();
    }
    // A double might lose the exponent's last bit.
    const double size = power(magnitude(base), static_cast<double>(exponent));
    return exponent % 2 == 0 ? size : maths::withSignOf(size, base);
}

template <class Number> TESSERA_INLINE Number least(Number a, Number b) {
    return b < a ? b : a;
}
template <class Number> TESSERA_INLINE Number most(Number a, Number b) {
    return a < b ? b : a;
}

/// The length of first:step:last, up to `kMostWhole`. The step is not zero.
TESSERA_INLINE Whole lengthOf(Whole first, Whole step, Whole last) {
    if (step > 0 ? last < first : first < last) {
        return 0;
    }
    const auto span = static_cast<Bits>(step > 0 ? subtract(last, first) : subtract(first, last));
    const Bits steps = span / static_cast<Bits>(magnitude(step));
    return static_cast<Whole>(least<Bits>(steps, kMostWhole - 1)) + 1;
}

// A reduction is a tree that is the same on every backend. Each level cuts its input into stretches
// of 32 x 32 values, and each of a stretch's 32 lanes takes every 32nd. So a GPU's neighbouring
// threads read neighbouring values, and a CPU's thread finds a stretch in its cache.

inline constexpr Whole kLanes = 32;
inline constexpr Whole kStretch = kLanes * kLanes;

enum class Reduction { Sum, Least, Most };

TESSERA_INLINE Whole lanesFor(Whole count) {
    return count / kStretch * kLanes + least(count % kStretch, kLanes);
}

TESSERA_INLINE Cell combine(Reduction reduction, bool real, Cell a, Cell b) {
    if (reduction == Reduction::Sum) {
        return real ? Cell{sameBits<Whole>(a.real + b.real)} : Cell{add(a.whole, b.whole)};
    }
    const Cell low = reduction == Reduction::Least ? b : a;
    const Cell high = reduction == Reduction::Least ? a : b;
    return (real ? low.real < high.real : low.whole < high.whole) ? b : a;
}

/// One level of the tree.
struct Fold {
    Reduction reduction;
    bool real;
    const Cell* cells;
    Whole count;

    TESSERA_INLINE Cell lane(Whole number) const {
        const Whole first = number / kLanes * kStretch + number % kLanes;
        Cell total = cells[first];
        for (Whole at = first + kLanes; at < least(count, first + kStretch); at += kLanes) {
            total = combine(reduction, real, total, cells[at]);
        }
        return total;
    }
};

} // namespace tessera::array
