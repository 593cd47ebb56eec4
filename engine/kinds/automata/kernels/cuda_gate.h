#pragma once

// What a rule's generated circuit is written in, on a GPU.

#define TESSERA_INLINE __device__ __forceinline__

namespace tessera::cuda_pass {

using Word = unsigned;

template <int kTable> TESSERA_INLINE Word gate(Word a, Word b, Word c) {
    Word output = 0;
    asm("lop3.b32 %0, %1, %2, %3, %4;" : "=r"(output) : "r"(a), "r"(b), "r"(c), "n"(kTable));
    return output;
}

} // namespace tessera::cuda_pass
