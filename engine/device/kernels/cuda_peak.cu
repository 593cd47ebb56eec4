// Loops that do nothing but arithmetic. See peak_loop.h.

#include "device/kernels/peak_loop.h"

namespace tessera {

extern "C" __global__ void peakLogic(unsigned* words) {
    const unsigned other = words[kPeakChains] + threadIdx.x;
    // Each gate also reads an earlier result, or the assembler would fold a chain into one.
    unsigned earlier[kPeakChains / 2] = {};
    runPeakLoop(words, [&](unsigned& word, int turn) {
        unsigned& partner = earlier[turn % (kPeakChains / 2)];
        asm volatile("lop3.b32 %0, %0, %1, %2, 0x78;" : "+r"(word) : "r"(other), "r"(partner));
        partner = word;
    });
}

extern "C" __global__ void peakSingle(float* words) {
    const float other = words[kPeakChains] * static_cast<float>(threadIdx.x);
    runPeakLoop(words, [&](float& word, int) { word = __fadd_rn(word, other); });
}

extern "C" __global__ void peakDouble(double* words) {
    const double other = words[kPeakChains] * threadIdx.x;
    runPeakLoop(words, [&](double& word, int) { word = __dadd_rn(word, other); });
}

} // namespace tessera
