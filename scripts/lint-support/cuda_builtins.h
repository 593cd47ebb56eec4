#pragma once

// Just enough of CUDA for clang-tidy, which cannot read the toolkit's own headers, to check device
// code as C++.

#define __CUDA_ARCH__ 900
#define __device__
#define __global__
#define __forceinline__ inline
#define __shared__ static
#define __launch_bounds__(...)

struct ThreadCoordinate {
    unsigned x;
};
extern const ThreadCoordinate threadIdx, blockIdx, blockDim, gridDim;

struct uint2 {
    unsigned x;
    unsigned y;
};

extern "C" double ceil(double) noexcept;
float __fadd_rn(float, float);
double __dadd_rn(double, double);
int __popc(unsigned);
int __popcll(unsigned long long);
int __ffsll(long long);
int __clzll(long long);
unsigned __funnelshift_l(unsigned, unsigned, unsigned);
unsigned __funnelshift_r(unsigned, unsigned, unsigned);
unsigned __funnelshift_rc(unsigned, unsigned, unsigned);
unsigned __byte_perm(unsigned, unsigned, unsigned);
int __dp4a(int, int, int);
unsigned __ballot_sync(unsigned, int);
unsigned __reduce_add_sync(unsigned, unsigned);
void __syncthreads();
template <class Value> Value atomicAdd(Value*, Value);
template <class Value> Value atomicMax(Value*, Value);
template <class Value> Value atomicOr(Value*, Value);
template <class Value> Value atomicExch(Value*, Value);
template <class Value> Value __shfl_sync(unsigned, Value, int);
template <class Value> Value __shfl_up_sync(unsigned, Value, int);
template <class Value> Value __shfl_down_sync(unsigned, Value, int);
template <class Value> Value __shfl_xor_sync(unsigned, Value, int);
template <class Value> Value min(Value, Value);
template <class Value> Value max(Value, Value);
