// Every kernel of the membrane simulators, on a GPU.

#include "kinds/membranes/kernels/factor_kernels.h"
#include "kinds/membranes/kernels/reading_kernels.h"
#include "kinds/membranes/kernels/sat_kernels.h"
#include "kinds/membranes/kernels/table_kernels.h"

namespace tessera::membrane {
namespace {

constexpr Index kWarp = 32;
constexpr unsigned kWholeWarp = 0xFFFFFFFF;

/// A thread's words are a warp apart, so that each access of the warp is contiguous.
template <int kThreadWords> struct DeviceLanes {
    static constexpr int kWords = kThreadWords;

    Index first;
    Index part;
    unsigned long long* tallies;

    __device__ Index word(int index) const { return first + index * kWarp; }
    __device__ bool any(bool truth) const { return __ballot_sync(kWholeWarp, truth ? 1 : 0) != 0; }
    __device__ void tally(Index slot, unsigned long long amount) const {
#if __CUDA_ARCH__ >= 800
        const bool small = !any(amount >> 26U != 0);
        amount = small ? __reduce_add_sync(kWholeWarp, static_cast<unsigned>(amount)) : amount;
#else
        const bool small = false;
#endif
        for (int distance = kWarp / 2; !small && distance > 0; distance /= 2) {
            amount += __shfl_xor_sync(kWholeWarp, amount, distance);
        }
        if (threadIdx.x % kWarp == 0 && amount != 0) {
            atomicAdd(tallies + slot, amount);
        }
    }
};

template <class Kernel>
__device__ void runOnWarp(const Kernel& kernel, Index runs, Index parts,
                          unsigned long long* tallies) { // NOLINT(readability-non-const-parameter)
    const Index thread = Index{blockIdx.x} * blockDim.x + threadIdx.x;
    const Index warps = Index{gridDim.x} * blockDim.x / kWarp;
    for (Index task = thread / kWarp; task < runs * parts; task += warps) {
        kernel(DeviceLanes<Kernel::kDeviceWords>{
            task % runs * kWarp * Kernel::kDeviceWords + thread % kWarp, task / runs, tallies});
    }
}

} // namespace

#define TESSERA_KERNEL(name, Kernel)                                                               \
    extern "C" __global__ void name(Kernel kernel, Index runs, Index parts,                        \
                                    unsigned long long* tallies) {                                 \
        runOnWarp(kernel, runs, parts, tallies);                                                   \
    }

TESSERA_KERNEL(applyNarrow, ApplyActions<Narrow>)
TESSERA_KERNEL(applyWide, ApplyActions<Wide>)
TESSERA_KERNEL(gatherRows, GatherRows)

TESSERA_KERNEL(hashRows, HashRows)
TESSERA_KERNEL(countHolders, CountHolders)
TESSERA_KERNEL(findRows, FindRows)
TESSERA_KERNEL(readRow, ReadRow)
TESSERA_KERNEL(paintSums, PaintSums)

TESSERA_KERNEL(startPlanes, StartPlanes)
TESSERA_KERNEL(dividePlanes, DividePlanes)
TESSERA_KERNEL(synchronise, Synchronise)
TESSERA_KERNEL(checkOut, CheckOut)
TESSERA_KERNEL(tradeLiterals, TradeLiterals)
TESSERA_KERNEL(countClauses, CountClauses)
TESSERA_KERNEL(eraseZeros, EraseZeros)
TESSERA_KERNEL(multiply, Multiply)
TESSERA_KERNEL(compareProduct, CompareProduct)
TESSERA_KERNEL(deleteLosers, DeleteLosers)
TESSERA_KERNEL(sendFactors, SendFactors)

} // namespace tessera::membrane
