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
        high = op::add(high, other.high);
        middle = op::add(middle, other.middle);
        low = op::add(low, other.low);
        doublings += other.doublings;
        negatives += other.negatives;
        wrappedProduct = op::multiply(wrappedProduct, other.wrappedProduct);
        cause = lesser(cause, other.cause);
    }

    /// Adds a number in units of the high digit. One past 2^kDigitBits spoils the digits.
    TESSERA_INLINE void addFixed(double number) {
        const double second = (number - maths::nearestWhole(number)) * kDigitBase;
        high = withNearestWhole(high, number);
        middle = withNearestWhole(middle, second);
        low = withNearestWhole(low, (second - maths::nearestWhole(second)) * kDigitBase);
    }

    static TESSERA_INLINE Whole withNearestWhole(Whole digit, double number) {
        return op::add(digit, static_cast<Whole>(maths::bitsOfNearestWhole(number)));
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
        return multiplyInto(tally, term);
    }
    widen(tally, term);
    if (kind == ReductionKind::Sum) {
        addTo(tally, term, call);
    }
}

/// Comes to the same as `tallyTerm`. Floats are ranked in 32 bits, of which a vector holds twice as
/// many.
template <ReductionKind kKind> class Gatherer {
public:
    template <class Number> TESSERA_INLINE void add(Number term, const Call& call) {
        tallyTerm(tally_, kKind, term, call);
    }

    TESSERA_INLINE void add(float term, const Call& call) {
        if constexpr (kKind == ReductionKind::Product) {
            return multiplyInto(tally_, op::toF64(term));
        }
        const int rank = flipped(op::sameBits<int>(term));
        least_ = lesser(least_, rank);
        most_ = rank > most_ ? rank : most_;
        if constexpr (kKind == ReductionKind::Sum) {
            // The scales of floats are small enough to be multiplied first.
            tally_.addFixed(op::toF64(term) * (call.scales[0] * call.scales[1]));
        }
    }

    TESSERA_INLINE Tally tally() const {
        Tally all = tally_;
        // A NaN ranks past the infinity of its sign, and so is one of these.
        if (least_ <= most_) {
            widen(all, op::toF64(op::sameBits<float>(flipped(least_))));
            widen(all, op::toF64(op::sameBits<float>(flipped(most_))));
        }
        return all;
    }

private:
    static constexpr int kLargestRank = 0x7FFF'FFFF;

    static TESSERA_INLINE int flipped(int bits) { return bits < 0 ? bits ^ kLargestRank : bits; }

    Tally tally_;
    int least_ = kLargestRank;
    int most_ = -kLargestRank - 1;
};

} // namespace tessera::stencil
