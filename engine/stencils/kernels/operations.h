#pragma once

// Every operation of a model, as each backend carries it out. There are no standard headers.
//
// Reals round to nearest, one operation at a time, and a denormal result becomes zero. The CPU is
// set to flush those, and so is the GPU for floats. Integers wrap round.

#ifdef __CUDACC_RTC__
#define TESSERA_INLINE __device__ __forceinline__
#else
#define TESSERA_INLINE inline __attribute__((always_inline))
#endif

namespace tessera::stencil::op {

using Whole = long long;
using Bits = unsigned long long;

template <class To, class From> TESSERA_INLINE To sameBits(From from) {
    To to;
#ifdef __CUDACC_RTC__
    memcpy(&to, &from, sizeof to);
#else
    __builtin_memcpy(&to, &from, sizeof to);
#endif
    return to;
}

#ifdef __CUDACC_RTC__
TESSERA_INLINE float abs(float a) {
    return ::fabsf(a);
}
TESSERA_INLINE double abs(double a) {
    return ::fabs(a);
}
TESSERA_INLINE float sqrt(float a) {
    return ::sqrtf(a);
}
TESSERA_INLINE double sqrt(double a) {
    return ::sqrt(a);
}
TESSERA_INLINE float floor(float a) {
    return ::floorf(a);
}
TESSERA_INLINE double floor(double a) {
    return ::floor(a);
}
TESSERA_INLINE double flushed(double a) {
    return abs(a) < 0x1p-1022 ? ::copysign(0.0, a) : a;
}
#else
TESSERA_INLINE float abs(float a) {
    return __builtin_fabsf(a);
}
TESSERA_INLINE double abs(double a) {
    return __builtin_fabs(a);
}
TESSERA_INLINE float sqrt(float a) {
    return __builtin_sqrtf(a);
}
TESSERA_INLINE double sqrt(double a) {
    return __builtin_sqrt(a);
}
TESSERA_INLINE float floor(float a) {
    return __builtin_floorf(a);
}
TESSERA_INLINE double floor(double a) {
    return __builtin_floor(a);
}
TESSERA_INLINE double flushed(double a) {
    return a;
}
#endif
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
    return subtract(Whole{0}, a);
}
TESSERA_INLINE Whole abs(Whole a) {
    return a < 0 ? negate(a) : a;
}
/// Rounds down. Nothing traps: dividing by zero gives zero.
TESSERA_INLINE Whole divide(Whole a, Whole b) {
    if (b == 0 || b == -1) {
        return multiply(a, b);
    }
    // A vector unit can shift, but not divide.
#ifndef __CUDACC_RTC__
    if (__builtin_constant_p(b) != 0 && b > 0 && (b & (b - 1)) == 0) {
        return a >> __builtin_ctzll(b);
    }
#endif
    return a / b - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0);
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
#ifdef __CUDACC_RTC__
template <class Value> TESSERA_INLINE Value select(bool which, Value a, Value b) {
    return which ? a : b;
}
#else
// With masks. A compiler would move loads into a branch, and then fail to vectorise the loop.
template <class Truth, class Value> TESSERA_INLINE Value select(Truth which, Value a, Value b) {
    const auto blend = [&](auto zero) {
        using Mask = decltype(zero);
        const auto mask = static_cast<Mask>(zero - static_cast<Mask>(which));
        return sameBits<Value>(
            static_cast<Mask>((sameBits<Mask>(a) & mask) | (sameBits<Mask>(b) & ~mask)));
    };
    if constexpr (sizeof(Value) == sizeof(Bits)) {
        return blend(Bits{0});
    } else if constexpr (sizeof(Value) == sizeof(unsigned)) {
        return blend(0U);
    } else {
        return blend(static_cast<unsigned char>(0));
    }
}
#endif

template <class Value> TESSERA_INLINE float toF32(Value a) {
    return static_cast<float>(a);
}
template <class Value> TESSERA_INLINE double toF64(Value a) {
    return static_cast<double>(a);
}
/// Towards zero. What is out of range, where processors differ, gives zero.
template <class Real> TESSERA_INLINE Whole toWhole(Real a) {
    return static_cast<Whole>(abs(a) < static_cast<Real>(0x1p63) ? a : 0);
}

/// SplitMix64's step, of the sum.
TESSERA_INLINE Whole hash(Whole a, Whole b) {
    Bits value = static_cast<Bits>(add(a, b)) + 0x9E3779B97F4A7C15ULL;
    value = (value ^ (value >> 30U)) * 0xBF58476D1CE4E5B9ULL;
    value = (value ^ (value >> 27U)) * 0x94D049BB133111EBULL;
    return static_cast<Whole>(value ^ (value >> 31U));
}

/// Meaningful from -1022 to 1023.
TESSERA_INLINE double powerOfTwo(Whole exponent) {
    return sameBits<double>((static_cast<Bits>(add(exponent, Whole{1023})) & 0x7FFU) << 52U);
}
TESSERA_INLINE Whole exponentOf(double a) {
    return static_cast<Whole>((sameBits<Bits>(a) >> 52U) & 0x7FFU) - 1023;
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
