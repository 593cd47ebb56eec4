#pragma once

// Reductions over the grid. Terms are gathered as whole numbers, so their order does not matter.

#include "kinds/stencils/kernels/common.h"

namespace tessera::stencil {

enum class ReductionKind { Sum, Least, Most, Product };

/// A real sum is kept in fixed point, in three digits of this many bits.
inline constexpr int kDigitBits = 36;
inline constexpr double kDigitBase = 0x1p36;
/// A whole sum is kept in two digits.
inline constexpr int kWholeDigitBits = 32;
inline constexpr Whole kLargestWhole = 0x7FFF'FFFF'FFFF'FFFF;

/// A part of a reduction, of up to 2^27 terms.
struct Tally {
    /// As `rankOf` gives them. Those of a product are of its terms' sizes.
    Whole least = kLargestWhole;
    Whole most = -kLargestWhole - 1;
    /// A sum's digits. A product sums the logarithms of its terms' fractions here.
    Whole high = 0;
    Whole middle = 0;
    Whole low = 0;
    /// The rest of a product: its powers of two, its signs, and its lowest 64 bits if it is whole.
    Whole doublings = 0;
    Whole negatives = 0;
    Whole wrappedProduct = 1;
    /// Of the terms' first fault.
    Whole cause = kNoCause;

    TESSERA_INLINE void merge(const Tally& other) {
        least = lesser(least, other.least);
        most = other.most > most ? other.most : most;
        high += other.high;
        middle += other.middle;
        low += other.low;
        doublings += other.doublings;
        negatives += other.negatives;
        wrappedProduct = op::multiply(wrappedProduct, other.wrappedProduct);
        cause = lesser(cause, other.cause);
    }

    /// Adds a number below 2^kDigitBits, in units of the high digit.
    TESSERA_INLINE void addFixed(double number) {
        const double second = (number - maths::nearestWhole(number)) * kDigitBase;
        high += static_cast<Whole>(maths::bitsOfNearestWhole(number));
        middle += static_cast<Whole>(maths::bitsOfNearestWhole(second));
        low += static_cast<Whole>(
            maths::bitsOfNearestWhole((second - maths::nearestWhole(second)) * kDigitBase));
    }
};

/// A whole number that is ordered as the real is. Given a rank's bits, it gives the real's.
TESSERA_INLINE Whole rankOf(double number) {
    const auto bits = op::sameBits<Whole>(number);
    return bits < 0 ? bits ^ kLargestWhole : bits;
}

TESSERA_INLINE void widen(Tally& tally, Whole term) {
    tally.least = lesser(tally.least, term);
    tally.most = term > tally.most ? term : tally.most;
}

/// A NaN is as wide as can be.
TESSERA_INLINE void widen(Tally& tally, double term) {
    const bool isNumber = op::equal(term, term);
    tally.least = lesser(tally.least, op::select(isNumber, rankOf(term), -kLargestWhole));
    const Whole upper = op::select(isNumber, rankOf(term), kLargestWhole);
    tally.most = upper > tally.most ? upper : tally.most;
}

TESSERA_INLINE void addTo(Tally& tally, Whole term, const Call& /*call*/) {
    tally.high += term >> kWholeDigitBits;
    tally.low += term & ((Whole{1} << kWholeDigitBits) - 1);
}

TESSERA_INLINE void addTo(Tally& tally, double term, const Call& call) {
    tally.addFixed(term * call.scales[0] * call.scales[1]);
}

TESSERA_INLINE void multiplyInto(Tally& tally, double term) {
    const maths::Binade size = maths::Binade::of(op::abs(term));
    const auto logarithm = size.logOfFraction<maths::Pair>();
    widen(tally, op::abs(term));
    tally.addFixed(logarithm.high * kDigitBase);
    tally.addFixed(logarithm.low * kDigitBase);
    tally.doublings += static_cast<Whole>(maths::bitsOfNearestWhole(size.exponent));
    tally.negatives += term < 0 ? 1 : 0;
}

TESSERA_INLINE void multiplyInto(Tally& tally, Whole term) {
    multiplyInto(tally, static_cast<double>(term));
    tally.wrappedProduct = op::multiply(tally.wrappedProduct, term);
}

/// The number is a Whole or a double.
template <class Number>
TESSERA_INLINE void tallyTerm(Tally& tally, ReductionKind kind, Number term, const Call& call) {
    if (kind == ReductionKind::Product) {
        multiplyInto(tally, term);
    } else if (kind == ReductionKind::Sum && call.scales[0] != 0) {
        addTo(tally, term, call);
    } else {
        widen(tally, term);
    }
}

} // namespace tessera::stencil
