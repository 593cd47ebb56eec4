#pragma once

namespace tessera {

/// An IEEE number of 16 bits. The conversions have no branches, so that loops over them vectorise.
struct Half {
    static constexpr float kLargest = 65504;

    unsigned short bits;

#ifdef __CUDACC_RTC__
    static Half nearest(float value) {
        Half half;
        asm("cvt.rn.f16.f32 %0, %1;" : "=h"(half.bits) : "f"(value));
        return half;
    }

    operator float() const {
        float value;
        asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
        return value;
    }
#else
    /// Ties go to even, and what is too large becomes infinite.
    static constexpr Half nearest(float value) {
        const unsigned all = bitsOf(value);
        const unsigned size = all & 0x7FFFFFFFU;
        // Adding a half leaves just the digits that a denormal result has.
        const unsigned denormal = bitsOf(floatOf(size) + 0.5F) - bitsOf(0.5F);
        const unsigned normal = (size - kBias + 0xFFFU + (size >> 13U & 1U)) >> 13U;
        const unsigned finite = size < bitsOf(0x1p-14F) ? denormal : normal;
        const unsigned special = size > 0x7F800000U ? 0x7E00U : 0x7C00U;
        return {static_cast<unsigned short>((size < bitsOf(0x1p16F) ? finite : special) |
                                            (all >> 16U & 0x8000U))};
    }

    constexpr operator float() const { // NOLINT(google-explicit-constructor): it is exact
        const unsigned size = (bits & 0x7FFFU) << 13U;
        const unsigned denormal = bitsOf(floatOf(size + bitsOf(0x1p-14F)) - 0x1p-14F);
        const unsigned normal = size + (size < 0x7C00U << 13U ? kBias : 2 * kBias);
        return floatOf((size < 1U << 23U ? denormal : normal) | (bits & 0x8000U) << 16U);
    }

private:
    /// The difference between the two formats' exponents, in its place in a float.
    static constexpr unsigned kBias = 112U << 23U;

    static constexpr unsigned bitsOf(float value) { return __builtin_bit_cast(unsigned, value); }
    static constexpr float floatOf(unsigned bits) { return __builtin_bit_cast(float, bits); }
#endif
};

} // namespace tessera
