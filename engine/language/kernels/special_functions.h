#pragma once

// The arc tangent and the error function, built as exponentials.h builds its own.

#include "language/kernels/exponentials.h"

namespace tessera::maths {

/// Of a number from 0 to 1: that of the nearest quarter, and a series for the angle between them.
template <class Wide> TESSERA_INLINE Wide arcTangentUpToOne(Wide ratio) {
    const double quarters = nearestWhole(4 * highOf(ratio));
    const auto from = [&](double count, Pair angle, Wide otherwise) {
        return selectWide(quarters == count, narrowedTo<Wide>(angle), otherwise);
    };
    const Wide known =
        from(1, {0x1.f5b75f92c80ddp-3, 0x1.8ab6e3cf7afbdp-57},
             from(2, {0x1.dac670561bb4fp-2, 0x1.a2b7f222f65e2p-56},
                  from(3, {0x1.4978fa3269ee1p-1, 0x1.2419a87f2a458p-56},
                       from(4, {0x1.921fb54442d18p-1, 0x1.1a62633145c07p-55}, Wide{}))));
    const Wide rest = tidied(ratio + quarters * -0.25) / (ratio * (quarters * 0.25) + 1.0);
    const double z = -highOf(rest) * highOf(rest);
    return known + rest +
           highOf(rest) * z *
               polynomial(z, 1.0 / 3, 1.0 / 5, 1.0 / 7, 1.0 / 9, 1.0 / 11, 1.0 / 13, 1.0 / 15,
                          1.0 / 17, 1.0 / 19, 1.0 / 21);
}

/// With C's results for zeros and infinities.
template <class Wide> TESSERA_INLINE double atan2(double y, double x) {
    const bool isSteep = abs(y) > abs(x);
    const double near = select(isSteep, abs(x), abs(y));
    const double far = select(isSteep, abs(y), abs(x));
    const double plain = select(near == far, select(far == 0, 0.0, 1.0), near / far);
    // A Pair's quotient needs operands that are far from both ends of the range.
    const double scale = select(far > 0x1p400, 0x1p-600, select(far < 0x1p-400, 0x1p600, 1.0));
    const Wide ratio =
        selectWide(abs(plain - 0.5) < 0.5 - 0x1p-40,
                   narrowedTo<Wide>({near * scale, 0}) / narrowedTo<Wide>({far * scale, 0}),
                   narrowedTo<Wide>({plain, 0}));
    const auto turned = [](bool turns, double quarters, Wide angle) {
        const Wide whole =
            narrowedTo<Wide>({quarters * 0x1.921fb54442d18p0, quarters * 0x1.1a62633145c07p-54});
        return selectWide(turns, whole + timesExactly(angle, -1), angle);
    };
    return withSignOf(
        rounded(turned(withSignOf(1, x) < 0, 2, turned(isSteep, 1, arcTangentUpToOne(ratio)))), y);
}

/// A series of positive terms up to 2, and past that a continued fraction for what is left of 1.
template <class Wide> TESSERA_INLINE double erf(double x) {
    constexpr int kTerms = 36;
    constexpr int kWideTerms = 16;
    constexpr int kFractions = 60;
    const Wide scale = narrowedTo<Wide>({0x1.20dd750429b6dp0, 0x1.1ae3a914fed8p-56});
    const double size = limitedTo(6, abs(x));
    const Wide square = narrowedTo<Wide>({size, 0}) * size;
    const auto [growth, doublings] = Exponential<Wide>::of(timesExactly(square, -1));
    const Wide bell = timesExactly(growth + 1.0, twoToThe(doublings)) * scale;

    double tail = 1;
#pragma GCC unroll 64
    for (int term = kTerms; term > kWideTerms; --term) {
        tail = 1 + tail * highOf(square) * (1 / (term + 0.5));
    }
    Wide series = narrowedTo<Wide>({tail, 0});
#pragma GCC unroll 64
    for (int term = kWideTerms; term > 0; --term) {
        series = series * square / narrowedTo<Wide>({term + 0.5, 0}) + 1.0;
    }
    double above = size;
    double below = 1;
#pragma GCC unroll 64
    for (int level = kFractions; level > 0; --level) {
        const double next = size * above + 0.5 * level * below;
        below = above;
        above = next;
    }
    const double usual =
        select(size < 2, rounded(bell * series * size), 1 - 0.5 * rounded(bell) * below / above);
    return select(size < 0x1p-400, x * highOf(scale), withSignOf(usual, x));
}

} // namespace tessera::maths
