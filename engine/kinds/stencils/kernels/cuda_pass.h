#pragma once

// Several blocks and steps of a model in one pass through memory.
//
// The threads of a tile each hold a small patch of a slice, and walk along z together. Every patch
// that they load goes through a pipeline of levels in registers, one for each block of each step.
// Neighbours across come from other lanes, neighbours down through shared memory, and those along z
// from earlier turns. Each level runs some slices behind the one before, and spoils more of the
// tile's halo. running/pipeline plans and prints the turns, and this file has what they call.
//
// A 2-D grid is one of height 1 here: its y is this file's z, and a tile is a single warp.

#include "kinds/stencils/kernels/cuda_rows.h"
#include "kinds/stencils/kernels/cuda_tables.h"

namespace tessera::stencil {

enum class Edge { Torus, Plane, NoFlux };

using Chunk = Row<unsigned, 4>;

#ifdef __CUDACC_RTC__
extern __shared__ Chunk sharedChunks[];
#else
extern Chunk sharedChunks[];
#endif

/// On the grid. Off an edge that is not joined, any cell will do. This avoids max(0, min(...)),
/// since CUDA 12 miscompiles a comparison with the result of that for sm_90.
template <Edge kEdge> TESSERA_INLINE int placeOn(int position, int size) {
    if (kEdge == Edge::Torus) {
        return (position % size + size) % size;
    }
    return static_cast<unsigned>(position) < size ? position : 0;
}

/// Where a thread's patch lies, and the slices of its band.
struct Lane {
    int x;
    int y;
    int front;
    int back;
    /// Otherwise it is in the tile's halo.
    bool isOwner;
};

/// One that is not careful leaves doubles unflushed, and watches them instead: see UnderflowGuard.
template <class Model, bool kNearEdge, bool kCareful> class Walker {
public:
    static constexpr bool kIsCareful = kCareful;

    TESSERA_INLINE Walker(const Call& call, const Lane& lane)
        : call_(call), lane_(lane), x_(placeOn<Model::kEdgeX>(lane.x, Model::kWidth)),
          y_(placeOn<Model::kEdgeY>(lane.y, Model::kHeight)) {}

    /// Returns false if the tile must be made again with care.
    TESSERA_INLINE bool walk() {
        if constexpr (!kCareful && Model::kTradedChunks > 0) {
            // What was left there could pass for a tiny number.
            for (int chunk = threadIdx.x; chunk < 2 * (kHalf + Model::kSharedMargin);
                 chunk += Model::kThreads) {
                sharedChunks[chunk] = {};
            }
            __syncthreads();
        }
        typename Model::template TurnsOf<Walker> turns{*this};
        turns.start(lane_.front - Model::kLeadIn);
#pragma unroll 1
        for (int turn = lane_.front - Model::kLeadIn; turn < lane_.back + Model::kLeadOut;
             turn += Model::kUnrolling) {
            takeTurns<0>(turns, turn);
            if (!kCareful && __syncthreads_or(leastSize_ < kTiny) != 0) {
                return false;
            }
        }
        if (lane_.isOwner && !isSound_) {
            atomicMin(call_.failure, call_.failureCode(0));
        }
        return true;
    }

    TESSERA_INLINE int x() const { return x_; }
    TESSERA_INLINE int y() const { return y_; }
    static TESSERA_INLINE int sliceOf(int z) {
        if (Model::kEdgeZ == Edge::Torus) {
            return wrapped(z, Model::kDepth);
        }
        return kNearEdge ? placeOn<Model::kEdgeZ>(z, Model::kDepth) : z;
    }

    TESSERA_INLINE bool startsAt(int axis, int position, int z) const {
        return kNearEdge && (axis == 0 ? lane_.x : (axis == 1 ? lane_.y : z)) == position;
    }

    template <class Value> TESSERA_INLINE Value unlessOutside(int z, Value value) const {
        return isOutside(z) ? 0 : value;
    }

    template <class Value> TESSERA_INLINE Value watched(Value value) { return value; }
    TESSERA_INLINE double watched(double value) {
        if constexpr (!kCareful) {
            // The sign is shifted out, and zero becomes the largest.
            leastSize_ = lesser(leastSize_, 2 * static_cast<unsigned>(__double2hiint(value)) - 1);
        }
        return value;
    }

    /// Other slices are another tile's, and may be spoilt here. A branch would keep the levels from
    /// overlapping.
    TESSERA_INLINE void require(int z, bool holds) { isSound_ &= holds | !isInBand(z); }

    /// Unless a field reaches out, only the tile's own cells need it.
    template <class Field, bool kReachesOut> TESSERA_INLINE auto load(int row, int z) const {
        Packed<Field, kColumns> cells = {};
        if (kReachesOut ? !isOutside(z) : lane_.isOwner && isInBand(z)) {
            const typename Field::Stored* first = cellAt<Field>(call_.sources, row, sliceOf(z));
            if constexpr (Field::kColumnStride > 0) {
                cells = *reinterpret_cast<const Packed<Field, kColumns>*>(first);
            } else {
#pragma unroll
                for (int column = 0; column < kColumns; ++column) {
                    cells.add(column, *first);
                }
            }
        }
        return cells;
    }

    template <class Field, class Values>
    TESSERA_INLINE void store(int row, int z, const Values& values) {
        Packed<Field, kColumns> cells = {};
        bool finite = true;
#pragma unroll
        for (int column = 0; column < kColumns; ++column) {
            cells.add(column, storedAs<typename Field::Stored>(values.cells[column]));
            finite &= isFinite(values.cells[column]);
        }
        require(z, finite);
        if (lane_.isOwner && isInBand(z)) {
            *reinterpret_cast<Packed<Field, kColumns>*>(cellAt<Field>(call_.targets, row, z)) =
                cells;
        }
    }

    /// For the next turn. Odd and even turns use different halves of shared memory, so that one
    /// barrier for each is enough.
    template <class Value, int kCount>
    TESSERA_INLINE void send(int phase, int place, const Row<Value, kCount>& row) const {
        forEachPiece<Value>(
            phase, place, 0, [&](Value& shared, int column) { shared = row.cells[column]; }, true);
    }

    /// What was sent by the thread so many patches further down.
    template <class Value> TESSERA_INLINE auto receive(int phase, int place, int patches) const {
        Row<Value, kColumns> row;
        forEachPiece<Value>(
            phase + 1, place, patches,
            [&](Value& shared, int column) { row.cells[column] = shared; }, false);
        return row;
    }

private:
    static constexpr int kColumns = Model::kPatchColumns;
    static constexpr int kHalf = Model::kTradedChunks * Model::kThreads;
    static constexpr unsigned kTiny = ((1023U + Model::kLeastExponent) << 21U) - 1;

    template <int kPhase, class Turns> TESSERA_INLINE void takeTurns(Turns& turns, int first) {
        turns.template take<kPhase>(call_, first + kPhase);
        if constexpr (Model::kTradedChunks > 0) {
            __syncthreads();
        }
        if constexpr (kPhase + 1 < Model::kUnrolling) {
            takeTurns<kPhase + 1>(turns, first);
        }
    }

    TESSERA_INLINE bool isInBand(int z) const { return (z >= lane_.front) & (z < lane_.back); }

    /// Whether it is past an edge of a plane.
    TESSERA_INLINE bool isOutside(int z) const {
        const auto isPast = [](Edge edge, unsigned position, unsigned size) {
            return edge == Edge::Plane && position >= size;
        };
        return kNearEdge && (isPast(Model::kEdgeX, lane_.x, Model::kWidth) |
                             isPast(Model::kEdgeY, lane_.y, Model::kHeight) |
                             isPast(Model::kEdgeZ, z, Model::kDepth));
    }

    template <class Field> TESSERA_INLINE auto* cellAt(void* const* fields, int row, int z) const {
        return static_cast<typename Field::Stored*>(fields[Field::kComponent]) +
               x_ * Field::kColumnStride + (y_ + row) * Field::kRowStride + z * Field::kSliceStride;
    }

    /// A row lies in pieces of up to a chunk, with all the threads' first pieces together, so that
    /// no two lanes want one bank.
    template <class Value, class Visit>
    TESSERA_INLINE void forEachPiece(int phase, int place, int patches, const Visit& visit,
                                     bool writes) const {
        constexpr int kInPiece =
            sizeof(Value) * kColumns < sizeof(Chunk) ? kColumns : sizeof(Chunk) / sizeof(Value);
        using Piece = Row<Value, kInPiece>;
#pragma unroll
        for (int piece = 0; piece < kColumns / kInPiece; ++piece) {
            Chunk* first = sharedChunks + Model::kSharedMargin + phase % 2 * kHalf +
                           (place + piece) * Model::kThreads;
            Piece& shared = reinterpret_cast<Piece*>(
                first)[static_cast<int>(threadIdx.x) + patches * Model::kThreadsAcross];
            Piece cells = writes ? Piece{} : shared;
#pragma unroll
            for (int cell = 0; cell < kInPiece; ++cell) {
                visit(cells.cells[cell], piece * kInPiece + cell);
            }
            if (writes) {
                shared = cells;
            }
        }
    }

    const Call& call_;
    Lane lane_;
    int x_;
    int y_;
    bool isSound_ = true;
    /// The upper bits of the least double that was not zero.
    unsigned leastSize_ = ~0U;
};

template <class Model> TESSERA_INLINE void runPass(const Call& call, int bandSlices) {
    // The host goes back to the pass that failed, whose sources must be left as they are.
    if (*call.failure < call.failureCode(0)) {
        return;
    }
    shareTables<Model>(call);
    constexpr int kAcross = (Model::kWidth + Model::kOwnColumns - 1) / Model::kOwnColumns;
    constexpr int kDown = (Model::kHeight + Model::kOwnRows - 1) / Model::kOwnRows;
    unsigned column = blockIdx.x % kAcross;
    unsigned line = blockIdx.x / kAcross;
    // Tiles at an edge are slower, so they go first: both sides of every line of tiles, and then
    // the bands at the ends. Otherwise the last few would run on an idle device.
    if constexpr (Model::kEdgeX != Edge::Torus && Model::kEdgeY == Edge::Torus && kAcross > 2) {
        const unsigned sides = gridDim.x / kAcross * 2;
        const bool atSide = blockIdx.x < sides;
        const unsigned inner = blockIdx.x - sides;
        column = atSide ? blockIdx.x % 2 * (kAcross - 1) : 1 + inner % (kAcross - 2);
        line = atSide ? blockIdx.x / 2 : inner / (kAcross - 2);
    }
    const int bands = gridDim.x / (kAcross * kDown);

    const int left = column * Model::kOwnColumns;
    const int top = line % kDown * Model::kOwnRows;
    const int right = min(left + Model::kOwnColumns, Model::kWidth);
    const int bottom = min(top + Model::kOwnRows, Model::kHeight);
    const int front = (line / kDown + bands - 1) % bands * bandSlices;
    const int back = min(front + bandSlices, Model::kDepth);

    const int x =
        left - Model::kHaloColumns + threadIdx.x % Model::kThreadsAcross * Model::kPatchColumns;
    const int y = top - Model::kHaloRows + threadIdx.x / Model::kThreadsAcross * Model::kPatchRows;
    const Lane lane{x, y, front, back, x >= left && x < right && y >= top && y < bottom};

    constexpr int kOvershoot =
        Model::kLeadIn + Model::kLeadOut + Model::kUnrolling + Model::kLookahead;
    constexpr bool kHasEdges = Model::kEdgeX != Edge::Torus || Model::kEdgeY != Edge::Torus ||
                               Model::kEdgeZ != Edge::Torus;
    constexpr bool kWatches = Model::kLeastExponent < 0;
    const bool nearEdge =
        (Model::kEdgeX != Edge::Torus &&
         (left <= Model::kHaloColumns || right + Model::kHaloColumns >= Model::kWidth)) ||
        (Model::kEdgeZ != Edge::Torus &&
         (front < kOvershoot || back + kOvershoot > Model::kDepth)) ||
        Model::kEdgeY != Edge::Torus;
    const bool isDone =
        nearEdge ? Walker<Model, kHasEdges, !kWatches>(call, lane).walk()
                 : Walker<Model, Model::kEdgeY != Edge::Torus, !kWatches>(call, lane).walk();
    if constexpr (kWatches) {
        if (!isDone) {
            Walker<Model, kHasEdges, true>(call, lane).walk();
        }
    }
}

} // namespace tessera::stencil

#define TESSERA_PASS(name, Model)                                                                  \
    extern "C" __global__ void __launch_bounds__(Model::kThreads, 1)                               \
        name(const __grid_constant__ Call call, int bandSlices) {                                  \
        runPass<Model>(call, bandSlices);                                                          \
    }
