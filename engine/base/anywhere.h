#pragma once

/// For functions that both host and device code call.
#ifdef __CUDACC__
#define TESSERA_ANYWHERE __host__ __device__ inline
#else
#define TESSERA_ANYWHERE inline
#endif
