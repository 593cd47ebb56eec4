#pragma once

// Exponentials, logarithms and powers. Libraries differ in the last bit, so these are built from
// operations that every backend rounds alike. None has a branch, so loops over them vectorise.

#include "language/kernels/pair.h"

namespace tessera::maths {

// ln 2, split so that whole multiples of the first part are exact.
inline constexpr double kLn2High = 0x1.62e42feep-1;
inline constexpr double kLn2Low = 0x1.a39ef35793c76p-33;
/// Past this, exp gives zero or infinity.
inline constexpr double kWidestExponent = 760;

/// A result that lacks its last multiplication, since that may give a denormal number, which one
/// language keeps and the other flushes.
struct Scaled {
    double head;
    double factor;

    TESSERA_INLINE double product() const { return head * factor; }
};

/// size * 2^doublings, in two steps that are each in range.
TESSERA_INLINE Scaled scaled(double size, double doublings) {
    const double half = nearestWhole(doublings * 0.5);
    return {size * twoToThe(half), twoToThe(doublings - half)};
}

/// e^x, as (1 + growth) * 2^doublings.
template <class Wide> struct Exponential {
    Wide growth;
    double doublings;

    /// For x up to kWidestExponent in size.
    static TESSERA_INLINE Exponential of(Wide x) {
        const double count = nearestWhole(highOf(x) * 0x1.71547652b82fep0);
        const Wide rest = sumOf<Wide>(highOf(x) - count * kLn2High, lowOf(x) - count * kLn2Low);
        const double t = highOf(rest);
        const double tail =
            polynomial(t, kTaylor<3>, kTaylor<4>, kTaylor<5>, kTaylor<6>, kTaylor<7>, kTaylor<8>,
                       kTaylor<9>, kTaylor<10>, kTaylor<11>, kTaylor<12>, kTaylor<13>, kTaylor<14>);
        return {rest + rest * rest * sumOf<Wide>(0.5, t * tail), count};
    }

    static TESSERA_INLINE Exponential ofAny(double x) {
        return of(narrowedTo<Wide>({limitedTo(kWidestExponent, x), 0}));
    }

    TESSERA_INLINE Scaled value() const { return scaled(rounded(growth + 1.0), doublings); }
};

template <class Wide> TESSERA_INLINE Scaled exp(double x) {
    return Exponential<Wide>::ofAny(x).value();
}

/// (e^|x| + sign * e^-|x|) / 2
template <class Wide> TESSERA_INLINE double hyperbolic(double x, double sign) {
    const auto [growth, doublings] = Exponential<Wide>::ofAny(abs(x));
    const Wide rising = growth + 1.0;
    const Wide weight = narrowedTo<Wide>({sign * twoToThe(-2 * limitedTo(60, doublings)), 0});
    return scaled(rounded(rising + weight / rising), doublings - 1).product();
}

/// Below this, sin, tan, sinh and tanh round to their argument.
inline constexpr double kTinyAngle = 0x1p-27;

template <class Wide> TESSERA_INLINE double cosh(double x) {
    return hyperbolic<Wide>(x, 1);
}

template <class Wide> TESSERA_INLINE double sinh(double x) {
    return select(abs(x) < kTinyAngle, x, withSignOf(hyperbolic<Wide>(x, -1), x));
}

template <class Wide> TESSERA_INLINE double tanh(double x) {
    const auto [growth, doublings] = Exponential<Wide>::ofAny(2 * limitedTo(20, abs(x)));
    const double factor = twoToThe(doublings);
    const Wide lessOne = timesExactly(growth, factor) + (factor - 1);
    return select(abs(x) < kTinyAngle, x, withSignOf(rounded(lessOne / (lessOne + 2.0)), x));
}

/// A finite number above zero, as fraction * 2^exponent. The fraction is within a factor of sqrt 2
/// of 1.
struct Binade {
    double fraction;
    double exponent;

    static TESSERA_INLINE Binade of(double x) {
        constexpr Bits kLeastFraction = 0x3FE6A09E667F3BCDULL;
        const bool denormal = x < 0x1p-1022;
        const Bits bits = sameBits<Bits>(x * select(denormal, 0x1p54, 1.0)) +
                          (sameBits<Bits>(1.0) - kLeastFraction);
        return {sameBits<double>((bits & 0xFFFFFFFFFFFFFULL) + kLeastFraction),
                sameBits<double>(sameBits<Bits>(kRounder) + (bits >> 52U)) -
                    select(denormal, kRounder + 1023 + 54, kRounder + 1023)};
    }

    /// As a Pair it is good to 68 bits, since a power multiplies its error by up to 745.
    template <class Wide> TESSERA_INLINE Wide logOfFraction() const {
        const Wide ratio = narrowedTo<Wide>({fraction - 1, 0}) / sumOf<Wide>(fraction, 1);
        const Wide square = ratio * ratio;
        const double z = highOf(square);
        const double tail = polynomial(z, 1.0 / 7, 1.0 / 9, 1.0 / 11, 1.0 / 13, 1.0 / 15, 1.0 / 17,
                                       1.0 / 19, 1.0 / 21, 1.0 / 23, 1.0 / 25);
        const Wide third = narrowedTo<Wide>({1.0 / 3, 0x1.5555555555555p-56});
        const Wide fifth = narrowedTo<Wide>({0.2, -0x1.999999999999ap-57});
        return timesExactly(ratio + ratio * square * (third + square * (fifth + z * tail)), 2);
    }

    template <class Wide> TESSERA_INLINE Wide log() const {
        return sumOf<Wide>(exponent * kLn2High, exponent * kLn2Low) + logOfFraction<Wide>();
    }
};

TESSERA_INLINE bool isFiniteAndPositive(double x) {
    return select(x > 0, x, infinity()) < infinity();
}

/// `usual`, unless the logarithm of x is infinite or undefined.
TESSERA_INLINE double logOrLimit(double x, double usual) {
    return select(isFiniteAndPositive(x), usual,
                  select(x == 0, -infinity(), select(x > 0, x, notANumber())));
}

template <class Wide> TESSERA_INLINE double log(double x) {
    return logOrLimit(x, rounded(Binade::of(x).log<Wide>()));
}

template <class Wide> TESSERA_INLINE double log10(double x) {
    const Wide perDecade = narrowedTo<Wide>({0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57});
    return logOrLimit(x, rounded(Binade::of(x).log<Wide>() * perDecade));
}

/// With C's results for zeros, infinities, NaNs and negative bases.
template <class Wide> TESSERA_INLINE Scaled pow(double x, double y) {
    const double size = abs(x);
    // No logarithm but zero is small enough to bring a larger exponent back into range.
    const Wide usual = Binade::of(size).log<Wide>() * limitedTo(0x1p70, y);
    const double rough = select(isFiniteAndPositive(size), highOf(usual), logOrLimit(size, 0) * y);
    const Wide extreme = narrowedTo<Wide>({limitedTo(kWidestExponent, rough), 0});
    const Wide exponent = selectWide(abs(rough) < kWidestExponent, usual, extreme);
    const bool isOne = select(x == 1, 0.0, y) == 0;
    const Scaled power = Exponential<Wide>::of(selectWide(isOne, Wide{}, exponent)).value();
    const double ifWhole = select(floor(y * 0.5) == y * 0.5, 1.0, withSignOf(1, x));
    const double ifBroken = select(isFiniteAndPositive(-x), notANumber(), 1.0);
    return {power.head * select(floor(y) == y, ifWhole, ifBroken), power.factor};
}

/// The largest exponent that `wholePower` takes, of either sign.
inline constexpr int kMostFactors = 63;

/// By squaring, which for a constant exponent is several times quicker than `pow`.
template <class Wide> TESSERA_INLINE Wide repeatedProduct(double x, int exponent) {
    const int count = exponent < 0 ? -exponent : exponent;
    Wide power = narrowedTo<Wide>({count == 0 ? 1 : x, 0});
#pragma GCC unroll 5
    for (int bit = 4; bit >= 0; --bit) {
        if (count >> bit > 1) {
            power = (count >> bit & 1) != 0 ? power * power * x : power * power;
        }
    }
    return exponent < 0 ? narrowedTo<Wide>({1, 0}) / power : power;
}

template <class Wide> TESSERA_INLINE Scaled wholePower(double x, int exponent) {
    const auto plain = repeatedProduct<double>(x, exponent);
    if (sizeof(Wide) == sizeof(double) || (exponent >= -1 && exponent <= 2)) {
        return {exponent == 2 ? x : plain, exponent == 2 ? x : 1};
    }
    const Binade base = Binade::of(abs(x));
    const Scaled power = scaled(rounded(repeatedProduct<Wide>(base.fraction, exponent)),
                                limitedTo(1200, base.exponent * exponent));
    return {select(isFiniteAndPositive(abs(x)), withSignOf(power.head, plain), plain),
            power.factor};
}

} // namespace tessera::maths
