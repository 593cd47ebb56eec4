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

using Chunk = Piece<16>;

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

/// Where a thread's patch lies, the slices of its band, and how its walk is going.
struct Lane {
    int x;
    int y;
    int front;
    int back;
    /// Otherwise it is in the tile's halo.
    bool isOwner;
    bool isSound = true;
    /// The upper bits of the least double that was not zero.
    unsigned leastSize = ~0U;
    /// Loads go round a ring in shared memory. These are the bytes to the slots that are being
    /// filled and read.
    int filling = 0;
    int reading = 0;
};

/// What a turn does besides arithmetic. One that is not careful leaves doubles unflushed, and
/// watches them instead: see UnderflowGuard.
template <class Model, bool kNearEdge, bool kCareful> class Walker {
public:
    static constexpr bool kIsCareful = kCareful;

    TESSERA_INLINE Walker(const Call& call, Lane& lane)
        : call_(call), lane_(lane), x_(placeOn<Model::kEdgeX>(lane.x, Model::kWidth)),
          y_(placeOn<Model::kEdgeY>(lane.y, Model::kHeight)) {}

    TESSERA_INLINE void start(typename Model::State& turns, int first) {
        lane_.filling = lane_.reading = 0;
#pragma unroll 1
        for (int turn = first; turn < first + Model::kLookahead; ++turn) {
            turns.fetch(*this, turn);
            awaitCopiesBut<Model::kLookahead>();
            lane_.filling += kSlotBytes;
        }
    }

    /// As many as the loop is written out for. Returns false if the tile must be made again with
    /// care.
    template <int kPhase = 0>
    TESSERA_INLINE bool takeTurns(typename Model::State& turns, int first) {
        turns.fetch(*this, first + kPhase + Model::kLookahead);
        awaitCopiesBut<Model::kLookahead>();
        turns.template take<kPhase>(call_, *this, first + kPhase);
        lane_.filling = lane_.reading;
        lane_.reading =
            lane_.reading == Model::kLookahead * kSlotBytes ? 0 : lane_.reading + kSlotBytes;
        if constexpr (Model::kTradedBytes > 0) {
            __syncthreads();
        }
        if constexpr (kPhase + 1 < Model::kUnrolling) {
            return takeTurns<kPhase + 1>(turns, first);
        } else {
            return kCareful || __syncthreads_or(lane_.leastSize < kTiny) == 0;
        }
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
        return axis == 2 ? kNearEdge && z == position
                         : kNearSide && (axis == 0 ? lane_.x : lane_.y) == position;
    }

    template <class Value> TESSERA_INLINE Value unlessOutside(int z, Value value) const {
        return isOutside(z) ? 0 : value;
    }

    template <class Value> TESSERA_INLINE Value watched(Value value) { return value; }
    TESSERA_INLINE double watched(double value) {
        if constexpr (!kCareful) {
            // The sign is shifted out, and zero becomes the largest.
            lane_.leastSize =
                lesser(lane_.leastSize, 2 * static_cast<unsigned>(__double2hiint(value)) - 1);
        }
        return value;
    }

    /// Other slices are another tile's, and may be spoilt here. A branch would keep the levels from
    /// overlapping.
    TESSERA_INLINE void require(int z, bool holds) { lane_.isSound &= holds | !isInBand(z); }

    /// Unless a field reaches out, only the tile's own cells need it.
    template <class Field, bool kReachesOut>
    TESSERA_INLINE void fetch(int place, int row, int z) const {
        using Cells = Packed<Field, kColumns>;
        const bool isWanted = kReachesOut ? !isOutside(z) : lane_.isOwner && isInBand(z);
        const typename Field::Stored* first = cellAt<Field>(call_.sources, row, sliceOf(z));
        Cells alike = {};
#pragma unroll
        for (int column = 0; column < kColumns && Field::kColumnStride == 0 && isWanted; ++column) {
            alike.add(column, *first);
        }
        forEachPiece(alike, kRing + lane_.filling, place, 0,
                     [&](auto& shared, auto& own, int byte) {
                         if constexpr (Field::kColumnStride > 0) {
                             startCopy<sizeof shared, (sizeof(Cells) > sizeof shared)>(
                                 &shared, reinterpret_cast<const char*>(first) + byte, isWanted);
                         } else {
                             shared = own;
                         }
                     });
    }

    template <class Field> TESSERA_INLINE auto fetched(int place) const {
        return readRow<Packed<Field, kColumns>>(kRing + lane_.reading, place, 0);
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
            storeRow(cellAt<Field>(call_.targets, row, z), cells);
        }
    }

    /// For the next turn. Odd and even turns use different halves of shared memory, so that one
    /// barrier for each is enough.
    template <class Cells> TESSERA_INLINE void send(int phase, int place, const Cells& row) const {
        forEachPiece(row, halfOf(phase), place, 0,
                     [](auto& shared, auto& own, int) { shared = own; });
    }

    /// What was sent by the thread so many patches further down.
    template <class Value> TESSERA_INLINE auto receive(int phase, int place, int patches) const {
        return readRow<Row<Value, kColumns>>(halfOf(phase + 1), place, patches);
    }

private:
    static constexpr int kColumns = Model::kPatchColumns;
    /// In 3-D most tiles are at a side, so those that are not have no code of their own.
    static constexpr bool kNearSide = kNearEdge || Model::kHeight > 1;
    static constexpr int kRing = 2 * (Model::kTradedBytes * Model::kThreads + Model::kSharedMargin);
    static constexpr int kSlotBytes = Model::kLoadedBytes * Model::kThreads;
    static constexpr unsigned kTiny = ((1023U + Model::kLeastExponent) << 21U) - 1;

    static constexpr int halfOf(int phase) {
        return Model::kSharedMargin + phase % 2 * Model::kTradedBytes * Model::kThreads;
    }

    TESSERA_INLINE bool isInBand(int z) const { return (z >= lane_.front) & (z < lane_.back); }

    /// Whether it is past an edge of a plane.
    TESSERA_INLINE bool isOutside(int z) const {
        const auto isPast = [](Edge edge, unsigned position, unsigned size) {
            return edge == Edge::Plane && position >= size;
        };
        return (kNearSide & (isPast(Model::kEdgeX, lane_.x, Model::kWidth) |
                             isPast(Model::kEdgeY, lane_.y, Model::kHeight))) |
               (kNearEdge & isPast(Model::kEdgeZ, z, Model::kDepth));
    }

    template <class Field> TESSERA_INLINE auto* cellAt(void* const* fields, int row, int z) const {
        return static_cast<typename Field::Stored*>(fields[Field::kComponent]) +
               x_ * Field::kColumnStride + (y_ + row) * Field::kRowStride + z * Field::kSliceStride;
    }

    /// In shared memory a row lies in pieces, with all the threads' first pieces together, so that
    /// no two lanes want one bank. Returns the row as `visit` leaves it.
    template <class Cells, class Visit>
    static TESSERA_INLINE Cells forEachPiece(const Cells& row, int area, int place, int patches,
                                             const Visit& visit) {
        constexpr int kBytes = kPieceBytes<Cells>;
        auto pieces = op::sameBits<Row<Piece<kBytes>, sizeof(Cells) / kBytes>>(row);
#pragma unroll
        for (int byte = 0; byte < sizeof(Cells); byte += kBytes) {
            auto* first = reinterpret_cast<Piece<kBytes>*>(reinterpret_cast<char*>(sharedChunks) +
                                                           area + (place + byte) * Model::kThreads);
            visit(first[static_cast<int>(threadIdx.x) + patches * Model::kThreadsAcross],
                  pieces.cells[byte / kBytes], byte);
        }
        return op::sameBits<Cells>(pieces);
    }

    template <class Cells> static TESSERA_INLINE Cells readRow(int area, int place, int patches) {
        return forEachPiece(Cells{}, area, place, patches,
                            [](auto& shared, auto& own, int) { own = shared; });
    }

    const Call& call_;
    Lane& lane_;
    int x_;
    int y_;
};

/// Returns false if the tile must be made again with care.
template <class Model, bool kCareful>
TESSERA_INLINE bool walk(const Call& call, Lane lane, bool isAtSide) {
    if constexpr (!kCareful && Model::kTradedBytes > 0) {
        // What was left there could pass for a tiny number.
        constexpr int kChunks =
            2 * (Model::kTradedBytes * Model::kThreads + Model::kSharedMargin) / sizeof(Chunk);
        for (int chunk = threadIdx.x; chunk < kChunks; chunk += Model::kThreads) {
            sharedChunks[chunk] = {};
        }
        __syncthreads();
    }
    constexpr int kOvershoot =
        Model::kLeadIn + Model::kLeadOut + Model::kUnrolling + Model::kLookahead;
    // Going back with care is too rare for two kinds of turn.
    constexpr bool kHasQuickTurns =
        (Model::kHeight > 1 ? Model::kEdgeZ == Edge::NoFlux
                            : Model::kEdgeZ != Edge::Torus || Model::kEdgeX != Edge::Torus) &&
        kCareful == (Model::kLeastExponent == 0);
    const int end = lane.back + Model::kLeadOut;
    const int quickEnd = Model::kEdgeZ == Edge::Torus ? end : min(end, Model::kDepth - kOvershoot);
    const int quickStart =
        isAtSide ? end : (Model::kEdgeZ == Edge::Torus ? -kOvershoot : kOvershoot);

    Walker<Model, true, kCareful> nearEdge(call, lane);
    Walker<Model, false, kCareful> quick(call, lane);
    typename Model::State turns;
    int turn = lane.front - Model::kLeadIn;
    nearEdge.start(turns, turn);
#pragma unroll 1
    for (; turn < end; turn += Model::kUnrolling) {
        if constexpr (kHasQuickTurns) {
#pragma unroll 1
            for (; turn >= quickStart && turn < quickEnd; turn += Model::kUnrolling) {
                if (!quick.takeTurns(turns, turn)) {
                    return false;
                }
            }
        }
        if (turn < end && !nearEdge.takeTurns(turns, turn)) {
            return false;
        }
    }
    if (lane.isOwner && !lane.isSound) {
        atomicMin(call.failure, call.failureCode(0));
    }
    return true;
}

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
    // Tiles at a side are slower, so they go first. Otherwise the last few would run on an idle
    // device.
    if constexpr (Model::kEdgeX != Edge::Torus && Model::kEdgeY == Edge::Torus && kAcross > 2) {
        const unsigned sides = gridDim.x / kAcross * 2;
        const bool atSide = blockIdx.x < sides;
        const unsigned inner = blockIdx.x - sides;
        column = atSide ? blockIdx.x % 2 * (kAcross - 1) : 1 + inner % (kAcross - 2);
        line = atSide ? blockIdx.x / 2 : inner / (kAcross - 2);
    }

    const int left = column * Model::kOwnColumns;
    const int top = line % kDown * Model::kOwnRows;
    const int right = min(left + Model::kOwnColumns, Model::kWidth);
    const int bottom = min(top + Model::kOwnRows, Model::kHeight);
    const int front = call.slabFirst + line / kDown * bandSlices;
    const int back = min(front + bandSlices, static_cast<int>(call.slabEnd));

    const int x =
        left - Model::kHaloColumns + threadIdx.x % Model::kThreadsAcross * Model::kPatchColumns;
    const int y = top - Model::kHaloRows + threadIdx.x / Model::kThreadsAcross * Model::kPatchRows;
    const Lane lane{x, y, front, back, x >= left && x < right && y >= top && y < bottom};

    const bool isAtSide =
        Model::kEdgeX != Edge::Torus && Model::kHeight == 1 &&
        (left <= Model::kHaloColumns || right + Model::kHaloColumns >= Model::kWidth);
    if constexpr (Model::kLeastExponent < 0) {
        if (walk<Model, false>(call, lane, isAtSide)) {
            return;
        }
        awaitCopiesBut<0>();
    }
    walk<Model, true>(call, lane, isAtSide);
}

} // namespace tessera::stencil

#define TESSERA_PASS(name, Model)                                                                  \
    extern "C" __global__ void __launch_bounds__(Model::kThreads, 1)                               \
        name(const __grid_constant__ Call call, int bandSlices) {                                  \
        runPass<Model>(call, bandSlices);                                                          \
    }
