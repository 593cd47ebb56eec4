#pragma once

namespace tessera {

enum class GateSet {
    /// AND, OR, XOR, AND-NOT and NOT: SSE2 and AVX2.
    TwoInput,
    /// Any function of three inputs: AVX-512 and CUDA.
    ThreeInput,
};

} // namespace tessera
