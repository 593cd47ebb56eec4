#pragma once

// Sines and their kin, for angles of any size.

#include "language/kernels/exponentials.h"
#include "language/kernels/vector_call.h"

namespace tessera::maths {

/// An angle, as whole quarter turns and a rest of at most an eighth.
template <class Wide> struct Angle {
    Wide rest;
    /// Only its lowest two bits count.
    Bits quarters;

    /// With `turn` more quarters, so that 1 gives the cosine.
    TESSERA_INLINE Wide sine(Bits turn) const {
        const bool isCosine = ((quarters + turn) & 1U) != 0;
        const Wide square = rest * rest;
        const double z = -highOf(square);
        const double ofSine = polynomial(z, kTaylor<5>, kTaylor<7>, kTaylor<9>, kTaylor<11>,
                                         kTaylor<13>, kTaylor<15>, kTaylor<17>, kTaylor<19>);
        const double ofCosine = polynomial(z, kTaylor<4>, kTaylor<6>, kTaylor<8>, kTaylor<10>,
                                           kTaylor<12>, kTaylor<14>, kTaylor<16>, kTaylor<18>);
        const Wide first = selectWide(isCosine, narrowedTo<Wide>({1, 0}), rest);
        const Wide second = selectWide(isCosine, narrowedTo<Wide>({-0.5, 0}),
                                       narrowedTo<Wide>({-1.0 / 6, -0x1.5555555555555p-57}));
        const Wide size =
            first + first * square * (second + -z * select(isCosine, ofCosine, ofSine));
        return timesExactly(size, select(((quarters + turn) & 2U) != 0, -1.0, 1.0));
    }
};

inline constexpr double kLargeAngle = 0x1p20;

/// After Cody and Waite: a quarter turn is cut into parts whose multiples are exact.
template <class Wide> TESSERA_INLINE Angle<Wide> smallAngle(double x) {
    const double count = nearestWhole(x * 0x1.45f306dc9c883p-1);
    return {tidied(sumOf<Wide>(x - count * 0x1.921fb544p0, count * -0x1.0b4611a6p-34) +
                   count * -0x1.3198a2ep-69 + count * -0x1.b839a252049c1p-104),
            bitsOfNearestWhole(count)};
}

/// After Payne and Hanek: x is multiplied by just those 192 bits of 2 / pi that decide its last two
/// quarters and their fraction. The rest is NaN unless x is finite.
TESSERA_SELDOM Angle<Pair> largeAngle(double x) {
    // NOLINTNEXTLINE(modernize-avoid-c-arrays)
    static const Bits kTwoOverPi[]{
        0x0000000000000000, 0xA2F9836E4E441529, 0xFC2757D1F534DDC0, 0xDB6295993C439041,
        0xFE5163ABDEBBC561, 0xB7246E3A424DD2E0, 0x06492EEA09D1921C, 0xFE1DEB1CB129A73E,
        0xE88235F52EBB4484, 0xE99C7026B45F7E41, 0x3991D639835339F4, 0x9C845F8BBDF9283B,
        0x1FF897FFDE05980F, 0xEF2F118B5A0A6D1F, 0x6D367ECF27CB09B7, 0x4F463F669E5FEA2D,
        0x7527BAC7EBE5F17B, 0x3D0739F78A5292EA, 0x6BFB5FB11F8D5D08, 0x56033046FC7B6BAB};
    const auto bits = sameBits<Bits>(abs(x));
    const Bits digits = (bits & 0xFFFFFFFFFFFFFULL) | 0x10000000000000ULL;
    const Bits start = (bits >> 52U) - 1075 + 62;
    const auto word = [&](Bits number) {
        const Bits* pair = kTwoOverPi + start / 64 + number;
        return pair[0] << start % 64 | pair[1] >> 1U >> (63 - start % 64);
    };
    const Bits low = digits * word(2);
    const Bits carried = upperProduct(digits, word(2));
    const Bits middle = digits * word(1) + carried;
    const Bits high = digits * word(0) + upperProduct(digits, word(1)) + (middle < carried ? 1 : 0);
    // Read with a sign, the fraction is the distance from the nearest quarter.
    const Bits upper = high << 2U | middle >> 62U;
    const Bits lower = middle << 2U | low >> 62U;
    const Pair fraction = sumOf<Pair>(static_cast<int>(upper >> 32U) * 0x1p-32,
                                      static_cast<unsigned>(upper) * 0x1p-64) +
                          static_cast<unsigned>(lower >> 32U) * 0x1p-96 +
                          static_cast<unsigned>(lower) * 0x1p-128;
    const Pair rest = tidied(fraction) * Pair{0x1.921fb54442d18p0, 0x1.1a62633145c07p-54};
    const Bits quarters = (high >> 62U) + (upper >> 63U);
    return {timesExactly(rest, withSignOf(1, x) + (x - x)), x < 0 ? 0 - quarters : quarters};
}

/// sin(x + turn * pi / 2), for a turn of 0 or 1.
template <class Wide> struct TurnedSine {
    static TESSERA_INLINE bool isUsual(double x, double /*turn*/) { return abs(x) < kLargeAngle; }

    static TESSERA_INLINE double usual(double x, double turn) {
        return select(abs(x) + turn < kTinyAngle, x,
                      rounded(smallAngle<Wide>(x).sine(bitsOfNearestWhole(turn))));
    }

    static TESSERA_SELDOM double rare(double x, double turn) {
        return rounded(largeAngle(x).sine(bitsOfNearestWhole(turn)));
    }
};

TESSERA_VECTOR_CALL(sineForDouble, TurnedSine<Pair>)
TESSERA_VECTOR_CALL(sineForFloat, TurnedSine<double>)

template <class Real> TESSERA_INLINE double turnedSine(Real x, Real turn) {
    if constexpr (sizeof(Real) == sizeof(double)) {
        return sineForDouble(x, turn);
    } else {
        return sineForFloat(x, turn);
    }
}

TESSERA_INLINE double tan(double x) {
    const Angle<Pair> angle = abs(x) < kLargeAngle ? smallAngle<Pair>(x) : largeAngle(x);
    return abs(x) < kTinyAngle ? x : rounded(angle.sine(0) / angle.sine(1));
}

} // namespace tessera::maths
