#pragma once

// Several steps of a 2-D model in one pass through memory.
//
// A warp walks down a strip of columns, each lane with four of them. Every row that it loads goes
// through a pipeline of steps in registers: a step keeps the last two rows that it was given, and
// so can give the next step the row between them. Each step spoils one more column on both sides of
// the strip, and runs one row behind the one before.

#include "stencils/kernels/common.h"

namespace tessera::stencil {

/// A lane's cells of one row of a field, as they lie in memory.
template <class Real> struct alignas(16) Quad {
    Real cells[kLaneCells];
};

template <class Model, bool kClip> class Strip {
public:
    /// The generated model has a Cell with every field, and reads a cell's neighbours as
    /// `rows[1 + dy][dx]`.
    using Cell = typename Model::Cell;
    /// With the neighbouring lanes' nearest cells at its ends.
    struct Row {
        Cell cells[kLaneCells + 2];
    };

    TESSERA_INLINE Strip(const Call& call, Whole x, bool writes, int top, int bottom)
        : call_(call), x_(Model::kWrapsAcross ? wrapped(x, Model::kWidth) : x),
          onGrid_(x_ >= 0 && x_ < Model::kWidth), writes_(writes), top_(top), bottom_(bottom) {}

    TESSERA_INLINE void run() {
        Row above[Model::kSteps] = {};
        Row middle[Model::kSteps] = {};
        // Loads are under way for two rows before they are needed.
        Row next = load(top_ - Model::kSteps);
        Row later = load(top_ - Model::kSteps + 1);
        // Unrolled, the three rows of a step change roles without moving between registers.
#pragma unroll 3
        for (int y = top_ - Model::kSteps; y < bottom_ + Model::kSteps; ++y) {
            Row row = next;
            next = later;
            later = load(y + 2);
#pragma unroll
            for (int step = 0; step < Model::kSteps; ++step) {
                Model::takeNeighbours(row.cells);
                const Row result = stepped(above[step], middle[step], row, y - 1 - step, step);
                above[step] = middle[step];
                middle[step] = row;
                row = result;
            }
            if (writes_ && y - Model::kSteps >= top_) {
                Model::store(call_, x_, y - Model::kSteps, row.cells + 1);
            }
        }
        if (writes_ && failed_ < kNone) {
            atomicMin(call_.failure, static_cast<op::Bits>(call_.step) * kComponentLimit + failed_);
        }
    }

private:
    static constexpr int kNone = Model::kSteps * kComponentLimit;

    /// The grid is larger than any overshoot.
    template <class Number> static TESSERA_INLINE Number wrapped(Number position, Whole size) {
        return position + (position < 0 ? size : (position >= size ? -size : 0));
    }
    static TESSERA_INLINE int rowOf(int y) {
        return Model::kWrapsDown ? wrapped(y, Model::kHeight) : y;
    }
    TESSERA_INLINE bool exists(int y) const {
        return onGrid_ & (Model::kWrapsDown | (static_cast<unsigned>(y) < Model::kHeight));
    }

    TESSERA_INLINE Row load(int y) const {
        Row row = {};
        if (!kClip || exists(y)) {
            Model::load(call_, x_, rowOf(y), row.cells + 1);
        }
        return row;
    }

    TESSERA_INLINE Row stepped(const Row& above, const Row& middle, const Row& below, int y,
                               int step) {
        Row result = {};
#pragma unroll
        for (int index = 1; index <= kLaneCells; ++index) {
            const Cell* rows[3] = {above.cells + index, middle.cells + index, below.cells + index};
            const Cell cell = Model::next(call_, rows, x_ + index - 1, rowOf(y), call_.step + step);
            result.cells[index] = kClip ? Model::keptIf(exists(y), cell) : cell;
        }
        // Other rows are another warp's, and may be spoilt here. A branch would keep the steps from
        // overlapping.
        const int code = y >= top_ && y < bottom_ ? step * kComponentLimit : kNone;
        Model::noteFailure(result.cells + 1, code, failed_);
        return result;
    }

    const Call& call_;
    Whole x_;
    bool onGrid_;
    bool writes_;
    int top_;
    int bottom_;
    int failed_ = kNone;
};

template <class Real> TESSERA_INLINE void takeEnds(Real& west, Real first, Real last, Real& east) {
    west = __shfl_up_sync(0xFFFFFFFF, last, 1);
    east = __shfl_down_sync(0xFFFFFFFF, first, 1);
}

template <class... Reals> TESSERA_INLINE bool areFinite(Reals... values) {
    return (op::isFinite(values) & ...);
}

template <class Model> TESSERA_INLINE void runPass(const Call& call, int bandRows) {
    constexpr Whole kOwnColumns = kStripColumns - 2 * Model::kSteps;
    constexpr unsigned kStrips = (Model::kWidth + kOwnColumns - 1) / kOwnColumns;
    const Whole left = blockIdx.x % kStrips * kOwnColumns;
    const Whole x = left - Model::kSteps + threadIdx.x * kLaneCells;
    const bool writes = x >= left && x < left + kOwnColumns && x < Model::kWidth;
    const int top = blockIdx.x / kStrips * bandRows;
    const int bottom = min(top + bandRows, static_cast<int>(Model::kHeight));
    // Only beside the edge of a plane must cells be kept at zero.
    const bool clips =
        (!Model::kWrapsAcross && (left == 0 || left + kStripColumns > Model::kWidth)) ||
        (!Model::kWrapsDown &&
         (top < Model::kSteps || bottom + Model::kSteps + 2 > Model::kHeight));
    if (clips) {
        Strip<Model, true>(call, x, writes, top, bottom).run();
    } else {
        Strip<Model, false>(call, x, writes, top, bottom).run();
    }
}

} // namespace tessera::stencil

#define TESSERA_PASS(name, Model)                                                                  \
    extern "C" __global__ void __launch_bounds__(kPassThreads)                                     \
        name(const __grid_constant__ Call call, int bandRows) {                                    \
        runPass<Model>(call, bandRows);                                                            \
    }
