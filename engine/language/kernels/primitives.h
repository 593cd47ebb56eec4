#pragma once

// What a CPU and a GPU spell differently, but compute alike. Files in this folder are compiled into
// kernels, where there are no standard headers.

#ifdef __CUDACC_RTC__
#define TESSERA_INLINE __device__ __forceinline__
#define TESSERA_SELDOM inline __device__ __noinline__
#define TESSERA_BUILTIN(name) ::name
#else
#define TESSERA_INLINE inline __attribute__((always_inline))
#define TESSERA_SELDOM inline __attribute__((cold))
#define TESSERA_BUILTIN(name) __builtin_##name
#endif

namespace tessera::maths {

using Bits = unsigned long long;

template <class To, class From> TESSERA_INLINE To sameBits(From from) {
    To to;
    TESSERA_BUILTIN(memcpy)(&to, &from, sizeof to);
    return to;
}

TESSERA_INLINE float abs(float a) {
    return TESSERA_BUILTIN(fabsf)(a);
}
TESSERA_INLINE double abs(double a) {
    return TESSERA_BUILTIN(fabs)(a);
}
TESSERA_INLINE float sqrt(float a) {
    return TESSERA_BUILTIN(sqrtf)(a);
}
TESSERA_INLINE double sqrt(double a) {
    return TESSERA_BUILTIN(sqrt)(a);
}
TESSERA_INLINE float floor(float a) {
    return TESSERA_BUILTIN(floorf)(a);
}
TESSERA_INLINE double floor(double a) {
    return TESSERA_BUILTIN(floor)(a);
}
TESSERA_INLINE double withSignOf(double size, double sign) {
    return TESSERA_BUILTIN(copysign)(size, sign);
}

TESSERA_INLINE double infinity() {
    return sameBits<double>(0x7FF0000000000000ULL);
}
TESSERA_INLINE double notANumber() {
    return sameBits<double>(0x7FF8000000000000ULL);
}

#ifdef __CUDACC_RTC__
template <class Value> TESSERA_INLINE Value select(bool which, Value a, Value b) {
    return which ? a : b;
}

TESSERA_INLINE Bits upperProduct(Bits a, Bits b) {
    return __umul64hi(a, b);
}
#else
/// Chooses with masks. A compiler would move loads into a branch, and then fail to vectorise the
/// loop.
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
    } else if constexpr (sizeof(Value) == sizeof(short)) {
        return blend(static_cast<unsigned short>(0));
    } else {
        return blend(static_cast<unsigned char>(0));
    }
}

/// The upper half of a product of 128 bits.
TESSERA_INLINE Bits upperProduct(Bits a, Bits b) {
    return static_cast<Bits>((__extension__ static_cast<unsigned __int128>(a) * b) >> 64U);
}
#endif

/// What rounding took from `product`, which is a * b. Both ways of finding it are exact, and so
/// agree, while the factors are below 2^995 and the product above 2^-915.
TESSERA_INLINE double productError(double a, double b, double product) {
#if defined(__CUDACC_RTC__) || defined(__FP_FAST_FMA)
    return TESSERA_BUILTIN(fma)(a, b, -product);
#else
    const auto upperHalf = [](double whole) {
        const double spread = whole * (0x1p27 + 1);
        return spread - (spread - whole);
    };
    const double a1 = upperHalf(a);
    const double b1 = upperHalf(b);
    return a1 * b1 - product + a1 * (b - b1) + (a - a1) * b1 + (a - a1) * (b - b1);
#endif
}

/// A NaN comes through.
TESSERA_INLINE double limitedTo(double bound, double a) {
    return select(abs(a) > bound, withSignOf(bound, a), a);
}

/// Adding this rounds a number below 2^51 to a whole one, which is then in the sum's lowest bits.
/// Unlike a conversion, that is open to every vector unit.
inline constexpr double kRounder = 0x1.8p52;

TESSERA_INLINE double nearestWhole(double a) {
    return a + kRounder - kRounder;
}

TESSERA_INLINE Bits bitsOfNearestWhole(double a) {
    return sameBits<Bits>(a + kRounder) - sameBits<Bits>(kRounder);
}

/// Of a whole number from -1022 to 1023.
TESSERA_INLINE double twoToThe(double exponent) {
    return sameBits<double>((bitsOfNearestWhole(exponent) + 1023) << 52U);
}

} // namespace tessera::maths
