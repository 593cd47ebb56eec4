#pragma once

#include "kinds/stencils/kernels/common.h"

namespace tessera::stencil {

/// A warp's lanes can read different entries at once only from shared memory.
TESSERA_INLINE TableEntries& tablesOf(const Call& /*call*/) {
    __shared__ TableEntries tables;
    return tables;
}

/// Every thread of a block must call this before it looks anything up.
template <class Model> TESSERA_INLINE void shareTables(const Call& call) {
    if constexpr (Model::kNarrowEntries + Model::kWideEntries > 0) {
        for (int entry = threadIdx.x; entry < Model::kNarrowEntries; entry += blockDim.x) {
            tablesOf(call).narrow[entry] = call.tables.narrow[entry];
        }
        for (int entry = threadIdx.x; entry < Model::kWideEntries; entry += blockDim.x) {
            tablesOf(call).wide[entry] = call.tables.wide[entry];
        }
        __syncthreads();
    }
}

} // namespace tessera::stencil
