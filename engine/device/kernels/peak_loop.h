#pragma once

#include "base/anywhere.h"

#ifdef __CUDACC__
#define TESSERA_UNROLLED _Pragma("unroll")
#else
#define TESSERA_UNROLLED _Pragma("GCC unroll 96")
#endif

namespace tessera {

/// Enough independent chains of operations to fill any processor's pipelines.
inline constexpr int kPeakChains = 12;
inline constexpr int kPeakRounds = 1 << 14;

/// Makes kPeakChains * kPeakRounds operations. `step(word, turn)` must be one instruction.
template <class Word, class Step>
TESSERA_ANYWHERE __attribute__((always_inline)) void runPeakLoop(Word* words, const Step& step) {
    Word chains[kPeakChains]; // NOLINT(modernize-avoid-c-arrays)
    for (int chain = 0; chain < kPeakChains; ++chain) {
        chains[chain] = words[chain];
    }
    for (int round = 0; round < kPeakRounds; round += 8) {
        TESSERA_UNROLLED
        for (int turn = 0; turn < 8 * kPeakChains; ++turn) {
            step(chains[turn % kPeakChains], turn);
        }
    }
    for (int chain = 0; chain < kPeakChains; ++chain) {
        words[chain] = chains[chain];
    }
}

} // namespace tessera
