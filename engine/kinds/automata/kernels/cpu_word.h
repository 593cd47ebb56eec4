#pragma once

// The widest vector of the instruction set being compiled for, and the rule's logic on it.

#include "kinds/automata/kernels/cpu_pass.h"

#define TESSERA_INLINE inline __attribute__((always_inline))

namespace tessera::cpu_pass {
// Each instruction set's build keeps these to itself.
namespace { // NOLINT(cert-dcl59-cpp,google-build-namespaces)

#if defined(__AVX512F__)
inline constexpr Index kWordBytes = 64;
#elif defined(__AVX2__)
inline constexpr Index kWordBytes = 32;
#else
inline constexpr Index kWordBytes = 16;
#endif

using Word = Lane __attribute__((vector_size(kWordBytes)));

struct __attribute__((packed, may_alias)) UnalignedWord {
    Word word;
};

TESSERA_INLINE Word load(const void* from) {
    return static_cast<const UnalignedWord*>(from)->word;
}

TESSERA_INLINE void store(void* to, Word word) {
    *static_cast<UnalignedWord*>(to) = {word};
}

#if defined(__AVX512F__)
template <int kTable> TESSERA_INLINE Word gate(Word a, Word b, Word c) {
    using Signed = long long __attribute__((vector_size(kWordBytes)));
    return Word(__builtin_ia32_pternlogq512_mask(Signed(a), Signed(b), Signed(c), kTable, 0xFF));
}
#endif

#include "rule.h"

} // namespace
} // namespace tessera::cpu_pass
