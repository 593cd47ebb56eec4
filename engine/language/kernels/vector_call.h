#pragma once

// Some functions of two doubles have a quick way for usual arguments, and a slow one for the rest.
// Such a function is a struct with `isUsual`, `usual` and `rare`.
//
// A branch between those would keep a CPU kernel's loop from being vectorised. So GCC is given
// forms of the function that take whole vectors, under the names that the x86 vector ABI gives
// them.

#include "language/kernels/primitives.h"

namespace tessera::maths {

template <class Function> TESSERA_INLINE double usualOrRare(double a, double b) {
    return Function::isUsual(a, b) ? Function::usual(a, b) : Function::rare(a, b);
}

#if defined(TESSERA_HOST_KERNEL) && !defined(__clang__)

template <class Function, class Vector> TESSERA_INLINE Vector inEachLane(Vector a, Vector b) {
    constexpr int kLanes = sizeof(Vector) / sizeof(double);
    struct Lanes {
        double at[kLanes];
    };
    const auto first = sameBits<Lanes>(a);
    const auto second = sameBits<Lanes>(b);
    Lanes results;
    Bits anyRare = 0;
#pragma omp simd reduction(| : anyRare)
    for (int lane = 0; lane < kLanes; ++lane) {
        results.at[lane] = Function::usual(first.at[lane], second.at[lane]);
        anyRare |= !Function::isUsual(first.at[lane], second.at[lane]);
    }
#pragma GCC unroll 1
    for (int lane = 0; anyRare != 0 && lane < kLanes; ++lane) {
        if (!Function::isUsual(first.at[lane], second.at[lane])) {
            results.at[lane] = Function::rare(first.at[lane], second.at[lane]);
        }
    }
    return sameBits<Vector>(results);
}

template <int kLanes> struct Doubles {
    typedef double Vector __attribute__((vector_size(kLanes * sizeof(double))));
};

#define TESSERA_VECTOR_FORM(name, Function, letter, lanes)                                         \
    extern "C" inline Doubles<lanes>::Vector _ZGV##letter##N##lanes##vv_##name(                    \
        Doubles<lanes>::Vector a, Doubles<lanes>::Vector b) {                                      \
        return inEachLane<Function>(a, b);                                                         \
    }
#define TESSERA_ADDRESS(name, Function, letter, lanes)                                             \
    reinterpret_cast<void*>(&_ZGV##letter##N##lanes##vv_##name),

#if defined(__AVX512F__)
#define TESSERA_EACH_WIDTH(does, ...)                                                              \
    does(__VA_ARGS__, b, 2) does(__VA_ARGS__, d, 4) does(__VA_ARGS__, e, 8)
#elif defined(__AVX2__)
#define TESSERA_EACH_WIDTH(does, ...) does(__VA_ARGS__, b, 2) does(__VA_ARGS__, d, 4)
#else
#define TESSERA_EACH_WIDTH(does, ...) does(__VA_ARGS__, b, 2)
#endif

/// Defines `name(a, b)`. It is a template, so that its forms are compiled only if it is used. GCC
/// must not see that the scalar form is the function that it vectorises, or it makes its own.
#define TESSERA_VECTOR_CALL(name, Function)                                                        \
    extern "C"                                                                                     \
        __attribute__((const, nothrow, simd("notinbranch"))) double name##Call(double, double);    \
    inline double name##Scalar(double a, double b) asm(#name "Call");                              \
    inline double name##Scalar(double a, double b) {                                               \
        return usualOrRare<Function>(a, b);                                                        \
    }                                                                                              \
    TESSERA_EACH_WIDTH(TESSERA_VECTOR_FORM, name##Call, Function)                                  \
    template <class Real> TESSERA_INLINE double name(Real a, Real b) {                             \
        __attribute__((used)) static void* const kForms[]{TESSERA_EACH_WIDTH(                      \
            TESSERA_ADDRESS, name##Call, Function) reinterpret_cast<void*>(&name##Scalar)};        \
        return name##Call(a, b);                                                                   \
    }

#else

#define TESSERA_VECTOR_CALL(name, Function)                                                        \
    template <class Real> TESSERA_INLINE double name(Real a, Real b) {                             \
        return usualOrRare<Function>(a, b);                                                        \
    }

#endif

} // namespace tessera::maths
