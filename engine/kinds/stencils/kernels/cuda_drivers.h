#pragma once
#include "kinds/stencils/kernels/cuda_tables.h"
#include "kinds/stencils/kernels/tally.h"

// The loops round a model's generated code, on the GPU.

namespace tessera::stencil {

/// A thread computes several rows of a column before it stores any. So their loads are all under
/// way at once, and the neighbours that they share stay in registers.
template <class Stage> TESSERA_INLINE void runStage(const Call& call) {
    constexpr unsigned kAcross = (Stage::kWidth + kBlockColumns - 1) / kBlockColumns;
    constexpr unsigned kDown = (Stage::kHeight + Stage::kThreadRows - 1) / Stage::kThreadRows;
    const unsigned block = call.firstBlock + blockIdx.x;
    using Place = typename Stage::Place;
    const Place x = static_cast<Place>(block % kAcross) * kBlockColumns + threadIdx.x;
    const Place top = static_cast<Place>(block / kAcross % kDown) * Stage::kThreadRows;
    const Place z = block / kAcross / kDown;
    shareTables<Stage>(call);
    if (x >= Stage::kWidth) {
        return;
    }
    const auto sums = Stage::sumsAt(call, x, top, z);
    typename Stage::Cell cells[Stage::kThreadRows];
#pragma unroll
    for (int row = 0; row < Stage::kThreadRows; ++row) {
        const bool isWhole = Stage::kHeight % Stage::kThreadRows == 0;
        cells[row] = Stage::compute(
            call, x, isWhole ? top + row : lesser<Place>(top + row, Stage::kHeight - 1), z, sums,
            row);
    }
    bool finite = true;
#pragma unroll
    for (int row = 0; row < Stage::kThreadRows; ++row) {
        if (Stage::kHeight % Stage::kThreadRows == 0 || top + row < Stage::kHeight) {
            Stage::store(call, x, top + row, z, cells[row]);
            finite &= Stage::failureOf(cells[row]) == kNoCause;
            if (cells[row].fault != 0 && owns(call, x, top + row, z)) {
                atomicMin(call.failure, call.failureCode(causeOf(cells[row].fault)));
            }
        }
    }
    for (Whole y = top; !finite && y < top + Stage::kThreadRows; ++y) {
        const unsigned failed =
            owns(call, x, y, z) ? Stage::failureOf(Stage::stored(call, x, y, z)) : kNoCause;
        if (failed != kNoCause) {
            atomicMin(call.failure, call.failureCode(failed));
        }
    }
}

template <class Visit> TESSERA_INLINE void forEachItem(Whole count, const Visit& visit) {
    for (Whole item = Whole{blockIdx.x} * blockDim.x + threadIdx.x; item < count;
         item += Whole{gridDim.x} * blockDim.x) {
        visit(item);
    }
}

/// As in `runStage`, a thread's rows are all loaded before any is gathered.
template <class Term> TESSERA_INLINE Tally tallyOfThread(const Call& call) {
    constexpr Whole kDown = (Term::kHeight + Term::kThreadRows - 1) / Term::kThreadRows;
    Gatherer<Term::kKind> gatherer;
    unsigned cause = kNoCause;
    forEachItem(Term::kWidth * kDown * Term::kDepth, [&](Whole item) {
        const Whole x = item % Term::kWidth;
        const Whole top = item / Term::kWidth % kDown * Term::kThreadRows;
        const Whole z = item / Term::kWidth / kDown;
        typename Term::Cell cells[Term::kThreadRows];
#pragma unroll
        for (int row = 0; row < Term::kThreadRows; ++row) {
            const bool isWhole = Term::kHeight % Term::kThreadRows == 0;
            cells[row] = Term::compute(
                call, x, isWhole ? top + row : lesser(top + row, Term::kHeight - 1), z);
        }
#pragma unroll
        for (int row = 0; row < Term::kThreadRows; ++row) {
            if (owns(call, x, top + row, z)) {
                gatherer.add(cells[row].term, call);
                cause = lesser(cause, causeOf(cells[row].fault));
            }
        }
    });
    Tally tally = gatherer.tally();
    tally.cause = cause;
    return tally;
}

template <class Term> TESSERA_INLINE void tallyCells(const Call& call) {
    Tally tally = tallyOfThread<Term>(call);
    for (int distance = warpSize / 2; distance > 0; distance /= 2) {
        const auto other = [&](auto value) { return __shfl_xor_sync(0xFFFFFFFF, value, distance); };
        tally.merge({other(tally.least), other(tally.most), other(tally.high), other(tally.middle),
                     other(tally.low), other(tally.doublings), other(tally.negatives),
                     other(tally.wrappedProduct), other(tally.cause)});
    }
    const unsigned warps = blockDim.x / warpSize;
    Tally* const ofWarps = call.tallies + gridDim.x + blockIdx.x * warps;
    if (threadIdx.x % warpSize == 0) {
        ofWarps[threadIdx.x / warpSize] = tally;
    }
    __syncthreads();
    if (threadIdx.x == 0) {
        for (unsigned warp = 1; warp < warps; ++warp) {
            tally.merge(ofWarps[warp]);
        }
        call.tallies[blockIdx.x] = tally;
    }
}

extern "C" __global__ void fillMargins(MarginCall call) {
    forEachItem(call.innerCount * 2 * call.margin * call.outerCount, [&](Whole item) {
        const Whole line = item / call.innerCount;
        const Whole inner = item % call.innerCount;
        fillMarginCells(call, inner, inner + 1, line % (2 * call.margin), line / (2 * call.margin));
    });
}

} // namespace tessera::stencil

#define TESSERA_STAGE(name, Stage)                                                                 \
    extern "C" __global__ void name(const __grid_constant__ Call call) {                           \
        runStage<Stage>(call);                                                                     \
    }
#define TESSERA_TERM(name, Term)                                                                   \
    extern "C" __global__ void name(const __grid_constant__ Call call) {                           \
        tallyCells<Term>(call);                                                                    \
    }
