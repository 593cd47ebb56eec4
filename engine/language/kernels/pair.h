#pragma once

// Numbers of about twice a double's precision.
//
// Each function is written once, for a type called Wide that has bits to spare beyond its result: a
// double where the result is a float, and a Pair where it is a double. The one rounding at the end
// is then off by less than a unit in the last place, and so is exact wherever it can be.

#include "language/kernels/primitives.h"

namespace tessera::maths {

/// The sum of its parts. Where a sum has cancelled, `low` may be the larger until it is `tidied`.
struct Pair {
    double high;
    double low;
};

template <class Real> struct Wider {
    using Type = Pair;
};
template <> struct Wider<float> {
    using Type = double;
};
template <class Real> using WideFor = typename Wider<Real>::Type;

template <class Wide> TESSERA_INLINE Wide narrowedTo(Pair a) {
    if constexpr (sizeof(Wide) == sizeof(Pair)) {
        return a;
    } else {
        return a.high;
    }
}

template <class Wide> TESSERA_INLINE Wide sumOf(double a, double b) {
    const double sum = a + b;
    const double share = sum - a;
    return narrowedTo<Wide>({sum, (a - (sum - share)) + (b - share)});
}

TESSERA_INLINE Pair exactProduct(double a, double b) {
    return {a * b, productError(a, b, a * b)};
}

TESSERA_INLINE double highOf(double a) {
    return a;
}
TESSERA_INLINE double highOf(Pair a) {
    return a.high;
}
TESSERA_INLINE double lowOf(double /*a*/) {
    return 0;
}
TESSERA_INLINE double lowOf(Pair a) {
    return a.low;
}
TESSERA_INLINE double rounded(double a) {
    return a;
}
TESSERA_INLINE double rounded(Pair a) {
    return a.high + a.low;
}
TESSERA_INLINE double tidied(double a) {
    return a;
}
TESSERA_INLINE Pair tidied(Pair a) {
    return sumOf<Pair>(a.high, a.low);
}

/// For a factor that is a power of two, or minus one.
template <class Wide> TESSERA_INLINE Wide timesExactly(Wide a, double factor) {
    return narrowedTo<Wide>({highOf(a) * factor, lowOf(a) * factor});
}

template <class Wide> TESSERA_INLINE Wide selectWide(bool which, Wide a, Wide b) {
    return narrowedTo<Wide>(
        {select(which, highOf(a), highOf(b)), select(which, lowOf(a), lowOf(b))});
}

TESSERA_INLINE Pair operator+(Pair a, double b) {
    const Pair sum = sumOf<Pair>(a.high, b);
    return {sum.high, sum.low + a.low};
}
TESSERA_INLINE Pair operator+(Pair a, Pair b) {
    const Pair sum = a + b.high;
    return {sum.high, sum.low + b.low};
}
TESSERA_INLINE Pair operator*(Pair a, double b) {
    const Pair product = exactProduct(a.high, b);
    return {product.high, product.low + a.low * b};
}
TESSERA_INLINE Pair operator*(Pair a, Pair b) {
    const Pair product = a * b.high;
    return {product.high, product.low + a.high * b.low};
}
TESSERA_INLINE Pair operator/(Pair a, Pair b) {
    const double quotient = a.high / b.high;
    const Pair taken = b * quotient;
    return {quotient, (a.high - taken.high - taken.low + a.low) / b.high};
}

/// With the coefficients from the constant term up.
template <class... Rest> TESSERA_INLINE double polynomial(double x, double first, Rest... rest) {
    if constexpr (sizeof...(rest) == 0) {
        return first;
    } else {
        return first + x * polynomial(x, rest...);
    }
}

template <int kN> inline constexpr double kFactorial = kN * kFactorial<kN - 1>;
template <> inline constexpr double kFactorial<0> = 1;
/// The coefficients of Taylor's series.
template <int kN> inline constexpr double kTaylor = 1 / kFactorial<kN>;

} // namespace tessera::maths
