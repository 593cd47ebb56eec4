#pragma once

// Several blocks and steps of a model in one pass through memory.
//
// The threads of a tile each hold a small patch of a slice, and walk along z together. Every patch
// that they load goes through a pipeline of levels in registers, one for each block of each step.
// A level keeps the last two patches that it was given, and so can give the next level the one
// between them. Neighbours across come from other lanes, and neighbours down through shared memory.
// Each level runs a slice behind the one before, and spoils more of the tile's halo.
//
// A 2-D grid is one of height 1 here: its y is this file's z, and a tile is a single warp.

#include "kinds/stencils/kernels/common.h"

namespace tessera::stencil {

enum class Edge { Torus, Plane, NoFlux };

/// A field's cells in one row of a patch, as they lie in memory.
template <class Stored, int kCount>
struct alignas(sizeof(Stored) * kCount < 16 ? sizeof(Stored) * kCount : 16) Row {
    Stored cells[kCount];
};

/// What is seen past an edge that is not joined, from the cell beside it.
template <Edge kEdge, class Stored>
TESSERA_INLINE Stored unlessPast(bool past, Stored value, Stored own) {
    return kEdge != Edge::Torus && past ? (kEdge == Edge::NoFlux ? own : Stored{0}) : value;
}

/// On the grid. Off an edge that is not joined, any cell will do. This avoids max(0, min(...)),
/// since CUDA 12 miscompiles a comparison with the result of that for sm_90.
template <Edge kEdge> TESSERA_INLINE int placeOn(int position, int size) {
    if (kEdge == Edge::Torus) {
        return (position % size + size) % size;
    }
    return static_cast<unsigned>(position) < size ? position : 0;
}

template <class Model, bool kNearEdge> class Pipeline {
public:
    TESSERA_INLINE Pipeline(const Call& call, int x, int y, bool owned, int front, int back)
        : call_(call), x_(placeOn<Model::kEdgeX>(x, Model::kWidth)),
          y_(placeOn<Model::kEdgeY>(y, Model::kHeight)), owned_(owned), front_(front), back_(back) {
    }

    TESSERA_INLINE void run() {
        // Loads are under way for a while before they are needed.
        Patch loading[Model::kLookahead];
#pragma unroll
        for (int ahead = 0; ahead < Model::kLookahead; ++ahead) {
            loading[ahead] = load(front_ - kLevels + ahead);
        }
        // Unrolled, a level's three patches change roles without moving between registers.
#pragma unroll 3
        for (int z = front_ - kLevels; z < back_ + kLevels; ++z) {
            Patch patch = loading[0];
#pragma unroll
            for (int ahead = 1; ahead < Model::kLookahead; ++ahead) {
                loading[ahead - 1] = loading[ahead];
            }
            loading[Model::kLookahead - 1] = load(z + Model::kLookahead);

            passOn<0>(patch, z, 0);
            if (owned_ && z - kLevels >= front_) {
                store(patch, z - kLevels);
            }
            if constexpr (Model::kSharedBytes > 0) {
                __syncthreads();
            }
        }
        if (owned_ && !finite_) {
            atomicMin(call_.failure, call_.failureCode(0));
        }
    }

private:
    static constexpr int kColumns = Model::kPatchColumns;
    static constexpr int kRows = Model::kPatchRows;
    static constexpr int kLevels = Model::kSteps * Model::kStages;

    /// With the nearest cells of other threads round it. What no block reads takes no registers.
    struct Patch {
        typename Model::Cell cells[kRows + 2][kColumns + 2];
    };

    template <class Field> using RowOf = Row<typename Field::Stored, kColumns>;

    static TESSERA_INLINE int sliceOf(int z) {
        if (Model::kEdgeZ == Edge::Torus) {
            return wrapped(z, Model::kDepth);
        }
        return kNearEdge ? placeOn<Model::kEdgeZ>(z, Model::kDepth) : z;
    }

    template <class Field> static TESSERA_INLINE RowOf<Field> rowOf(Patch& patch, int row) {
        RowOf<Field> cells;
#pragma unroll
        for (int column = 0; column < kColumns; ++column) {
            cells.cells[column] = Field::of(patch.cells[row][column + 1]);
        }
        return cells;
    }

    template <class Field>
    static TESSERA_INLINE void setRow(Patch& patch, int row, RowOf<Field> cells) {
#pragma unroll
        for (int column = 0; column < kColumns; ++column) {
            Field::of(patch.cells[row][column + 1]) = cells.cells[column];
        }
    }

    template <class Field>
    TESSERA_INLINE RowOf<Field>& inMemory(void* const* fields, int row, int z) const {
        return *reinterpret_cast<RowOf<Field>*>(
            static_cast<typename Field::Stored*>(fields[Field::kComponent]) + x_ +
            (y_ + row - 1) * Field::kRowStride + z * Field::kSliceStride);
    }

    TESSERA_INLINE Patch load(int z) const {
        Patch patch = {};
        Model::forEachField([&](auto field) {
            using Field = decltype(field);
#pragma unroll
            for (int row = 1; row <= kRows; ++row) {
                setRow<Field>(patch, row, inMemory<Field>(call_.sources, row, sliceOf(z)));
            }
        });
        return patch;
    }

    TESSERA_INLINE void store(Patch& patch, int z) {
        Model::forEachField([&](auto field) {
            using Field = decltype(field);
#pragma unroll
            for (int row = 1; row <= kRows && Field::isIn(Model::kWritten); ++row) {
                inMemory<Field>(call_.targets, row, z) = rowOf<Field>(patch, row);
            }
        });
        finite_ &= isFinite<Model::kWritten>(patch);
    }

    template <op::Bits kFields> static TESSERA_INLINE bool isFinite(Patch& patch) {
        bool finite = true;
        Model::forEachField([&](auto field) {
            using Field = decltype(field);
#pragma unroll
            for (int cell = 0; cell < kRows * kColumns && Field::isIn(kFields); ++cell) {
                finite &= op::isFinite(typename Field::Value{
                    Field::of(patch.cells[1 + cell / kColumns][1 + cell % kColumns])});
            }
        });
        return finite;
    }

    /// From the lanes to the west and the east.
    template <class Stage> TESSERA_INLINE void takeColumns(Patch& patch) const {
        Model::forEachField([&](auto field) {
            using Field = decltype(field);
#pragma unroll
            for (int row = 1; row <= kRows; ++row) {
                auto* cells = patch.cells[row];
                const typename Field::Stored first = Field::of(cells[1]);
                const typename Field::Stored last = Field::of(cells[kColumns]);
                if (Field::isIn(Stage::kWest)) {
                    Field::of(cells[0]) = unlessPast<Model::kEdgeX, typename Field::Stored>(
                        kNearEdge && x_ == 0, __shfl_up_sync(0xFFFFFFFF, last, 1), first);
                }
                if (Field::isIn(Stage::kEast)) {
                    Field::of(cells[kColumns + 1]) =
                        unlessPast<Model::kEdgeX, typename Field::Stored>(
                            kNearEdge && x_ == Model::kWidth - kColumns,
                            __shfl_down_sync(0xFFFFFFFF, first, 1), last);
                }
            }
        });
    }

    /// Gives the middle patch the row that a neighbour left for it a slice ago, and leaves a row of
    /// the patch ahead in turn. Odd and even slices use different halves of shared memory, so that
    /// one barrier for each is enough. Returns where the next row goes.
    template <class Field, int kSide>
    TESSERA_INLINE int tradeRow(Patch& middle, Patch& ahead, int z, int offset) const {
        extern __shared__ Row<char, 16> shared[];
        const auto half = [&](int slice) {
            return reinterpret_cast<RowOf<Field>*>(
                shared[0].cells + (slice & 1) * (Model::kSharedBytes / 2) + offset);
        };
        constexpr int kNear = kSide < 0 ? 1 : kRows;
        const int neighbour =
            (threadIdx.x + kSide * Model::kThreadsAcross + Model::kThreads) % Model::kThreads;
        RowOf<Field> row = half(z - 1)[neighbour];
        const bool past = kNearEdge && y_ == (kSide < 0 ? 0 : Model::kHeight - kRows);
#pragma unroll
        for (int column = 0; column < kColumns; ++column) {
            row.cells[column] = unlessPast<Model::kEdgeY>(
                past, row.cells[column], Field::of(middle.cells[kNear][column + 1]));
        }
        setRow<Field>(middle, kNear + kSide, row);
        half(z)[threadIdx.x] = rowOf<Field>(ahead, kRows + 1 - kNear);
        return offset + Model::kThreads * sizeof(RowOf<Field>);
    }

    /// Takes the patch at z through this level and the rest.
    template <int kLevel> TESSERA_INLINE void passOn(Patch& patch, int z, int sharedOffset) {
        using Stage = typename Model::template Stage<kLevel % Model::kStages>;
        Patch& middle = middle_[kLevel];
        takeColumns<Stage>(Stage::kReadsCorners ? patch : middle);
        Model::forEachField([&](auto field) {
            using Field = decltype(field);
            if constexpr (Field::isIn(Stage::kNorth)) {
                sharedOffset = tradeRow<Field, -1>(middle, patch, z, sharedOffset);
            }
            if constexpr (Field::isIn(Stage::kSouth)) {
                sharedOffset = tradeRow<Field, 1>(middle, patch, z, sharedOffset);
            }
        });

        bool faultless = true;
        Patch result = stepped<Stage>(behind_[kLevel], middle, patch, z - 1,
                                      call_.step + kLevel / Model::kStages, faultless);
        // Other slices are another tile's, and may be spoilt here. A branch would keep the levels
        // from overlapping.
        const bool elsewhere = (z <= front_) | (z > back_);
        finite_ &= faultless | elsewhere;
        behind_[kLevel] = middle;
        middle = patch;
        patch = result;
        if constexpr (kLevel + 1 < kLevels) {
            finite_ &= isFinite<Stage::kMayHeal>(patch) | elsewhere;
            passOn<kLevel + 1>(patch, z - 1, sharedOffset);
        }
    }

    template <class Stage>
    TESSERA_INLINE Patch stepped(Patch& behind, Patch& middle, Patch& ahead, int z, Whole step,
                                 bool& faultless) const {
        Patch result = {};
#pragma unroll
        for (int cell = 0; cell < kRows * kColumns; ++cell) {
            const int row = 1 + cell / kColumns;
            const int column = 1 + cell % kColumns;
            const auto near = [&](auto field, int dx, int dy, int dz) {
                const auto own = field.of(middle.cells[row + dy][column + dx]);
                const auto other = field.of((dz < 0 ? behind : ahead).cells[row + dy][column + dx]);
                const bool past = kNearEdge && z == (dz < 0 ? 0 : Model::kDepth - 1);
                return dz == 0 ? own : unlessPast<Model::kEdgeZ>(past, other, own);
            };
            result.cells[row][column] =
                Stage::next(call_, middle.cells[row][column], near, x_ + column - 1, y_ + row - 1,
                            sliceOf(z), step, faultless);
        }
        return result;
    }

    const Call& call_;
    int x_;
    int y_;
    bool owned_;
    int front_;
    int back_;
    bool finite_ = true;
    Patch behind_[kLevels] = {};
    Patch middle_[kLevels] = {};
};

template <class Model> TESSERA_INLINE void runPass(const Call& call, int bandSlices) {
    // The host goes back to the pass that failed, whose sources must be left as they are.
    if (*call.failure < call.failureCode(0)) {
        return;
    }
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
    const bool owned = x >= left && x < right && y >= top && y < bottom;

    constexpr int kOvershoot = Model::kSteps * Model::kStages + Model::kLookahead;
    const bool nearEdge =
        (Model::kEdgeX != Edge::Torus &&
         (left <= Model::kHaloColumns || right + Model::kHaloColumns >= Model::kWidth)) ||
        (Model::kEdgeZ != Edge::Torus &&
         (front < kOvershoot || back + kOvershoot > Model::kDepth)) ||
        Model::kEdgeY != Edge::Torus;
    if (nearEdge) {
        Pipeline<Model, true>(call, x, y, owned, front, back).run();
    } else {
        Pipeline<Model, false>(call, x, y, owned, front, back).run();
    }
}

/// The generated code has one of these for each field, with its strides and its place in a Cell.
template <int kIndex, class StoredType, class ValueType> struct FieldOf {
    using Stored = StoredType;
    using Value = ValueType;
    static constexpr int kComponent = kIndex;

    static constexpr bool isIn(op::Bits fields) { return ((fields >> kIndex) & 1) != 0; }
};

} // namespace tessera::stencil

#define TESSERA_PASS(name, Model)                                                                  \
    extern "C" __global__ void __launch_bounds__(Model::kThreads, 1)                               \
        name(const __grid_constant__ Call call, int bandSlices) {                                  \
        runPass<Model>(call, bandSlices);                                                          \
    }
