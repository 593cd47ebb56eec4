#pragma once

// Every operation of a model, as each backend carries it out. There are no standard headers.
//
// Reals round to nearest, one operation at a time, and a denormal result becomes zero. The CPU is
// set to flush those, and so is the GPU for floats. Integers wrap round.

#include "language/kernels/half.h"
#include "language/kernels/remainders.h"
#include "language/kernels/special_functions.h"
#include "language/kernels/trigonometry.h"

namespace tessera::stencil::op {

using Whole = long long;
using maths::abs;
using maths::Bits;
using maths::floor;
using maths::sameBits;
using maths::select;
using maths::sqrt;

TESSERA_INLINE double zeroIfDenormal(double a) {
    return select(abs(a) < 0x1p-1022, maths::withSignOf(0, a), a);
}

TESSERA_INLINE double flushed(double a) {
#ifdef __CUDACC_RTC__
    return zeroIfDenormal(a);
#else
    return a;
#endif
}

TESSERA_INLINE float flushed(float a) {
    return a;
}

template <class Real> TESSERA_INLINE Real add(Real a, Real b) {
    return flushed(a + b);
}
template <class Real> TESSERA_INLINE Real subtract(Real a, Real b) {
    return flushed(a - b);
}
#ifdef __CUDACC_RTC__
/// The CPU rounds a result to full precision before it asks whether that is denormal, which the GPU
/// does only for a product of floats. Twice the result has full precision anywhere.
template <class Real, class Twice>
TESSERA_INLINE Real flushedAsOnCpu(Real result, const Twice& twice) {
    constexpr Real kLeast = sizeof(Real) == 4 ? 0x1p-126 : 0x1p-1022;
    if (!(abs(result) <= kLeast)) {
        return result;
    }
    return ::copysign(abs(twice()) == 2 * kLeast ? kLeast : Real{0}, result);
}
TESSERA_INLINE float multiply(float a, float b) {
    return a * b;
}
TESSERA_INLINE double multiply(double a, double b) {
    return flushedAsOnCpu(a * b, [=] { return 2 * a * b; });
}
template <class Real> TESSERA_INLINE Real divide(Real a, Real b) {
    return flushedAsOnCpu(a / b, [=] { return 2 * a / b; });
}
TESSERA_INLINE float toF32(double a) {
    return flushedAsOnCpu(static_cast<float>(a), [=] { return static_cast<float>(2 * a); });
}
#else
template <class Real> TESSERA_INLINE Real multiply(Real a, Real b) {
    return a * b;
}
template <class Real> TESSERA_INLINE Real divide(Real a, Real b) {
    return a / b;
}
#endif
template <class Real> TESSERA_INLINE Real negate(Real a) {
    return -a;
}

// Whole numbers come in any width that holds them. The usual promotions could overflow.

template <int kBytes> struct Wrapping {
    using Type = unsigned;
};
template <> struct Wrapping<sizeof(Whole)> {
    using Type = Bits;
};

template <class Number> TESSERA_INLINE auto wrapping(Number a) {
    return static_cast<typename Wrapping<sizeof(Number)>::Type>(a);
}
template <class Number> TESSERA_INLINE Number addWhole(Number a, Number b) {
    return static_cast<Number>(wrapping(a) + wrapping(b));
}
template <class Number> TESSERA_INLINE Number subtractWhole(Number a, Number b) {
    return static_cast<Number>(wrapping(a) - wrapping(b));
}
template <class Number> TESSERA_INLINE Number multiplyWhole(Number a, Number b) {
    return static_cast<Number>(wrapping(a) * wrapping(b));
}
template <class Number> TESSERA_INLINE Number negateWhole(Number a) {
    return subtractWhole<Number>(0, a);
}
template <class Number> TESSERA_INLINE Number absWhole(Number a) {
    return a < 0 ? negateWhole(a) : a;
}
/// Rounds down. Dividing by zero must not trap, since a branch that is not taken is computed too.
template <class Number> TESSERA_INLINE Number divideWhole(Number a, Number b) {
    if (b == 0 || b == -1) {
        return multiplyWhole(a, b);
    }
    return static_cast<Number>(a / b - (((a % b != 0) & ((a < 0) != (b < 0))) != 0 ? 1 : 0));
}

TESSERA_INLINE Whole add(Whole a, Whole b) {
    return addWhole(a, b);
}
TESSERA_INLINE Whole subtract(Whole a, Whole b) {
    return subtractWhole(a, b);
}
TESSERA_INLINE Whole multiply(Whole a, Whole b) {
    return multiplyWhole(a, b);
}
TESSERA_INLINE Whole negate(Whole a) {
    return negateWhole(a);
}
TESSERA_INLINE Whole abs(Whole a) {
    return absWhole(a);
}
TESSERA_INLINE Whole divide(Whole a, Whole b) {
    return divideWhole(a, b);
}

template <class Value> TESSERA_INLINE bool less(Value a, Value b) {
    return a < b;
}
template <class Value> TESSERA_INLINE bool atMost(Value a, Value b) {
    return a <= b;
}
template <class Value> TESSERA_INLINE bool equal(Value a, Value b) {
    return a == b;
}
TESSERA_INLINE float toF16(float a) {
    return Half::nearest(a);
}
template <class Value> TESSERA_INLINE float toF32(Value a) {
    return static_cast<float>(a);
}
template <class Value> TESSERA_INLINE double toF64(Value a) {
    return static_cast<double>(a);
}
template <class Real> TESSERA_INLINE bool fitsWhole(Real a) {
    return select(a < static_cast<Real>(0x1p63), abs(a), static_cast<Real>(0x1p64)) <=
           static_cast<Real>(0x1p63);
}

/// Towards zero. What is out of range is a fault, and gives zero here, since processors differ.
template <class Real> TESSERA_INLINE Whole toWhole(Real a) {
    return static_cast<Whole>(select(fitsWhole(a), a, Real{0}));
}

/// SplitMix64's step, of the sum.
TESSERA_INLINE Whole hash(Whole a, Whole b) {
    Bits value = static_cast<Bits>(add(a, b)) + 0x9E3779B97F4A7C15ULL;
    value = (value ^ (value >> 30U)) * 0xBF58476D1CE4E5B9ULL;
    value = (value ^ (value >> 27U)) * 0x94D049BB133111EBULL;
    return static_cast<Whole>(value ^ (value >> 31U));
}

TESSERA_INLINE Whole bitAnd(Whole a, Whole b) {
    return a & b;
}
TESSERA_INLINE Whole bitOr(Whole a, Whole b) {
    return a | b;
}
TESSERA_INLINE Whole bitXor(Whole a, Whole b) {
    return a ^ b;
}
/// To the right for a negative count, which rounds down.
TESSERA_INLINE Whole shiftLeft(Whole a, Whole count) {
    if (count < 0) {
        return a >> (count < -63 ? 63 : -count);
    }
    return count > 63 ? 0 : static_cast<Whole>(wrapping(a) << count);
}

template <class Real> TESSERA_INLINE Real roundedTo(double a) {
    if constexpr (sizeof(Real) == sizeof(float)) {
        return toF32(a);
    } else {
        return a;
    }
}
template <class Real> TESSERA_INLINE Real roundedTo(maths::Scaled a) {
    return roundedTo<Real>(multiply(a.head, a.factor));
}

template <class Real> TESSERA_INLINE Real exp(Real a) {
    return roundedTo<Real>(maths::exp<maths::WideFor<Real>>(a));
}
template <class Real> TESSERA_INLINE Real log(Real a) {
    return roundedTo<Real>(maths::log<maths::WideFor<Real>>(a));
}
template <class Real> TESSERA_INLINE Real sin(Real a) {
    return roundedTo<Real>(maths::turnedSine<Real>(a, 0));
}
template <class Real> TESSERA_INLINE Real cos(Real a) {
    return roundedTo<Real>(maths::turnedSine<Real>(a, 1));
}
template <class Real> TESSERA_INLINE Real tanh(Real a) {
    return roundedTo<Real>(maths::tanh<maths::WideFor<Real>>(a));
}
template <class Real> TESSERA_INLINE Real tan(Real a) {
    return roundedTo<Real>(maths::tan(a));
}
template <class Real> TESSERA_INLINE Real sinh(Real a) {
    return roundedTo<Real>(maths::sinh<maths::WideFor<Real>>(a));
}
template <class Real> TESSERA_INLINE Real cosh(Real a) {
    return roundedTo<Real>(maths::cosh<maths::WideFor<Real>>(a));
}
template <class Real> TESSERA_INLINE Real erf(Real a) {
    return roundedTo<Real>(maths::erf<maths::WideFor<Real>>(a));
}
template <class Real> TESSERA_INLINE Real atan2(Real a, Real b) {
    return roundedTo<Real>(flushed(maths::atan2<maths::WideFor<Real>>(a, b)));
}
template <class Real> TESSERA_INLINE Real power(Real a, Real b) {
    return roundedTo<Real>(maths::pow<maths::WideFor<Real>>(a, b));
}
template <class Real> TESSERA_INLINE Real wholePower(Real a, Real b) {
    return roundedTo<Real>(maths::wholePower<maths::WideFor<Real>>(a, static_cast<int>(b)));
}

template <class Real> TESSERA_INLINE double wideModulo(Real a, Real b) {
    return flushed(maths::flooredRemainder(zeroIfDenormal(maths::truncatedRemainder(a, b)), b));
}
template <class Real> TESSERA_INLINE Real modulo(Real a, Real b) {
    return roundedTo<Real>(wideModulo(a, b));
}
template <class Real> TESSERA_INLINE Real flooredDivide(Real a, Real b) {
    return roundedTo<Real>(maths::flooredQuotient(divide<double>(a, b), wideModulo(a, b), b));
}

/// Zero unless it is NaN or infinite. A vector unit gathers these more quickly than it compares.
TESSERA_INLINE unsigned markOf(float a) {
    return sameBits<unsigned>(a - a);
}
TESSERA_INLINE Bits markOf(double a) {
    return sameBits<Bits>(a - a);
}

TESSERA_INLINE bool isFinite(Whole /*a*/) {
    return true;
}
TESSERA_INLINE bool isFinite(float a) {
    return abs(a) <= 0x1.fffffep127F;
}
TESSERA_INLINE bool isFinite(double a) {
    return abs(a) <= 0x1.fffffffffffffp1023;
}

} // namespace tessera::stencil::op
