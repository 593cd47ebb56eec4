// Advances the grid by several generations while reading and writing it once.
//
// Each lane walks down one column of groups. A row that it loads flows through a pipeline of
// stages, one for each generation, all in registers: a stage remembers the last two rows it was
// given, and hands on the next generation of the middle one. Lanes trade their edge cells by
// shuffle, so there is no shared memory and no barrier.

#include "kinds/automata/kernels/cuda_gate.h"
#include "kinds/automata/kernels/cuda_patches.h"

#ifndef TESSERA_DEPTH
#define TESSERA_DEPTH kMaxDepth
#endif

namespace tessera::cuda_pass {
namespace {

#include "rule.h"

constexpr unsigned kAllLanes = 0xFFFFFFFF;
/// Rows this far below the one being loaded are asked into the L2 cache.
constexpr int kPrefetchRows = 4;

/// A group of cells, with every plane of their states.
struct Cells {
    Group planes[kStatePlanes];

    TESSERA_INLINE Cell at(int word) const {
        Cell cell;
#pragma unroll
        for (int plane = 0; plane < kStatePlanes; ++plane) {
            cell.planes[plane] = planes[plane].words[word];
        }
        return cell;
    }
    TESSERA_INLINE void set(int word, const Cell& cell) {
#pragma unroll
        for (int plane = 0; plane < kStatePlanes; ++plane) {
            planes[plane].words[word] = cell.planes[plane];
        }
    }
    TESSERA_INLINE void keepOnly(const Group& columns, Word row) {
#pragma unroll
        for (Group& plane : planes) {
#pragma unroll
            for (int word = 0; word < kGroupWords; ++word) {
                plane.words[word] &= columns.words[word] & row;
            }
        }
    }
};

TESSERA_INLINE Cells loadCells(const Group* first, const Pass& pass) {
    Cells cells;
#pragma unroll
    for (int plane = 0; plane < kStatePlanes; ++plane) {
        cells.planes[plane] = first[plane * pass.groupsPerPlane];
    }
    return cells;
}

TESSERA_INLINE void storeCells(Group* first, const Pass& pass, const Cells& cells) {
#pragma unroll
    for (int plane = 0; plane < kStatePlanes; ++plane) {
        first[plane * pass.groupsPerPlane] = cells.planes[plane];
    }
}

TESSERA_INLINE Group columnsOnGrid(const Pass& pass, Index column) {
    return cellsBetween(pass.gridLeft - column * kGroupCells,
                        pass.gridRight - column * kGroupCells);
}

template <int kPhase> class Stage {
public:
    /// Takes a row, and returns the next generation of the row before it.
    TESSERA_INLINE Cells advance(const Cells& cells) {
        // The group's four words, with the cells west of the first and east of the last.
        Signals signals[kGroupWords + 2];
#pragma unroll
        for (int word = 0; word < kGroupWords; ++word) {
            signals[word + 1] = expose(cells.at(word));
        }
#pragma unroll
        for (int signal = 0; signal < kSignals; ++signal) {
            const Word first = signals[1].words[signal];
            const Word last = signals[kGroupWords].words[signal];
            signals[0].words[signal] = __funnelshift_l(__shfl_up_sync(kAllLanes, last, 1), last, 1);
            signals[kGroupWords + 1].words[signal] =
                __funnelshift_r(first, __shfl_down_sync(kAllLanes, first, 1), 1);
        }

        Cells next;
#pragma unroll
        for (int word = 0; word < kGroupWords; ++word) {
            const Row below = Logic<kPhase>::summarise(cells.at(word), signals[word],
                                                       signals[word + 1], signals[word + 2]);
            next.set(word, Logic<kPhase>::nextState(above_[word], middle_[word], below));
            above_[word] = middle_[word];
            middle_[word] = below;
        }
        return next;
    }

private:
    using Row = typename Logic<kPhase>::Row;

    Row above_[kGroupWords] = {};
    Row middle_[kGroupWords] = {};
};

/// One lane's walk down its band, from a generation that is kPhase modulo the rule's phases.
template <int kDepth, bool kClip, int kPhase> class Pipeline {
public:
    TESSERA_INLINE Pipeline(const Pass& pass, Index column, Index top)
        : pass_(pass), source_(pass.source + (top - kDepth) * pass.groupsPerRow + column),
          row_(top - kDepth), columnsInside_(columnsOnGrid(pass, column)) {
#pragma unroll
        for (Cells& cells : ahead_) {
            cells = load();
        }
        // The first rows to go in only fill the stages. Unrolled, so that the compiler drops the
        // stages that no row has reached yet.
#pragma unroll
        for (int row = 0; row < 2 * kDepth; ++row) {
            advance();
        }
    }

    /// Feeds in one more row, and returns the row kDepth above it, kDepth generations on.
    TESSERA_INLINE Cells advance() {
        Cells cells = ahead_[0];
#pragma unroll
        for (int slot = 0; slot < kRowsAhead; ++slot) {
            ahead_[slot] = slot + 1 < kRowsAhead ? ahead_[slot + 1] : load();
        }
#pragma unroll
        for (int stage = 0; stage < kDepth; ++stage) {
            cells = stage % 2 == 0 ? evenStages_[stage / 2].advance(cells)
                                   : oddStages_[stage / 2].advance(cells);
            if (kClip) {
                cells.keepOnly(columnsInside_, Word(int(recentRowsInside_ << (31 - stage)) >> 31));
            }
        }
        recentRowsInside_ = 2 * recentRowsInside_ + (row_ >= 0 && row_ < pass_.rows ? 1 : 0);
        ++row_;
        return cells;
    }

private:
    TESSERA_INLINE Cells load() {
#pragma unroll
        for (int plane = 0; plane < kStatePlanes; ++plane) {
            // Only a hint, so it may point past the grid.
            asm volatile("prefetch.global.L2 [%0];" ::"l"(source_ + plane * pass_.groupsPerPlane +
                                                          kPrefetchRows * pass_.groupsPerRow));
        }
        const Cells cells = loadCells(source_, pass_);
        source_ += pass_.groupsPerRow;
        return cells;
    }

    const Pass& pass_;
    Stage<kPhase> evenStages_[(kDepth + 1) / 2];
    Stage<(kPhase + 1) % kPhases> oddStages_[(kDepth + 1) / 2];
    Cells ahead_[kRowsAhead];
    const Group* source_;

    Index row_;
    Group columnsInside_;
    /// Bit s tells whether the row that stage s hands on is on the grid.
    Word recentRowsInside_ = 0;
};

template <int kDepth, bool kClip, int kPhase> TESSERA_INLINE void stepBands(const Pass& pass) {
    const Index warp = (Index{blockIdx.x} * kBlockThreads + threadIdx.x) / kWarpLanes;
    const int lane = int(threadIdx.x % kWarpLanes);
    const Index places = pass.bands * pass.groupsPerRow;
    if (warp * kWritingLanes >= places) {
        return;
    }

    // Lanes off either end repeat the end's work. As where two bands meet, the wrong neighbours
    // that this gives spoil only cells in the margin.
    const Index wanted = warp * kWritingLanes + lane - 1;
    const Index place = min(max(wanted, Index{0}), places - 1);
    const bool writes = lane > 0 && lane <= kWritingLanes && place == wanted;
    const Index column = place % pass.groupsPerRow;
    const Index top = min(place / pass.groupsPerRow * pass.bandRows, pass.rows - pass.bandRows);

    Pipeline<kDepth, kClip, kPhase> pipeline(pass, column, top);
    Group* target = pass.target + top * pass.groupsPerRow + column;
#pragma unroll 4
    for (int row = int(pass.bandRows); row > 0; --row) {
        const Cells cells = pipeline.advance();
        if (writes) {
            storeCells(target, pass, cells);
        }
        target += pass.groupsPerRow;
    }
}

/// Returns a word that is not zero if any of the columns' cells changed.
TESSERA_INLINE Word overwrite(Group* target, const Pass& pass, const Group& columns, Cells cells) {
    const Cells old = loadCells(target, pass);
    Word changes = 0;
#pragma unroll
    for (int plane = 0; plane < kStatePlanes; ++plane) {
#pragma unroll
        for (int word = 0; word < kGroupWords; ++word) {
            changes |= (old.planes[plane].words[word] ^ cells.planes[plane].words[word]) &
                       columns.words[word];
        }
    }
    cells.keepOnly(columns, ~Word{0});
    storeCells(target, pass, cells);
    return changes;
}

/// Each band is a row of patches.
template <int kDepth, bool kClip, int kPhase>
TESSERA_INLINE void stepPatches(const Pass& pass, const PatchQueue& queue) {
    const Index lanes = *queue.count * kPatchLanes;
    const Index patchesPerRow = (pass.groupsPerRow + kPatchGroups - 1) / kPatchGroups;
    const int side = int(threadIdx.x % kPatchLanes) - 1;
    // A warp's lanes shuffle, so those with nothing to do repeat the last patch and write nothing.
    for (Index lane = Index{blockIdx.x} * kBlockThreads + threadIdx.x;
         lane / kWarpLanes * kWarpLanes < lanes; lane += Index{gridDim.x} * kBlockThreads) {
        const Index patch = queue.patches[min(lane, lanes - 1) / kPatchLanes];
        const Index wanted = patch % patchesPerRow * kPatchGroups + side;
        const Index column = min(max(wanted, Index{0}), pass.groupsPerRow - 1);
        const bool writes = lane < lanes && side >= 0 && side < kPatchGroups && column == wanted;
        const Index ownTop = patch / patchesPerRow * pass.bandRows;
        const Index top = min(ownTop, pass.rows - pass.bandRows);
        const int firstRow = int(writes ? ownTop - top : pass.bandRows);

        Pipeline<kDepth, kClip, kPhase> pipeline(pass, column, top);
        const Group columns = columnsOnGrid(pass, column);
        Group* target = pass.target + top * pass.groupsPerRow + column;
        Word changes = 0;
#pragma unroll 2
        for (int row = 0; row < int(pass.bandRows); ++row) {
            const Cells cells = pipeline.advance();
            if (row >= firstRow) {
                changes |= overwrite(target, pass, columns, cells);
            }
            target += pass.groupsPerRow;
        }
        if (changes != 0 && queue.changed != nullptr) {
            queue.changed[patch] = 1;
        }
    }
}

/// The host starts a pass of an even depth only in phase 0.
template <int kDepth> TESSERA_INLINE bool startsInLastPhase(const Pass& pass) {
    return kDepth % kPhases != 0 && pass.phase != 0;
}

} // namespace

#define TESSERA_KERNELS(name, depth, clip)                                                         \
    extern "C" __global__ void __launch_bounds__(kBlockThreads) name##Bands(const Pass pass) {     \
        startsInLastPhase<depth>(pass) ? stepBands<depth, clip, kPhases - 1>(pass)                 \
                                       : stepBands<depth, clip, 0>(pass);                          \
    }                                                                                              \
    extern "C" __global__ void __launch_bounds__(kBlockThreads)                                    \
        name##Patches(const Pass pass, const PatchQueue queue) {                                   \
        startsInLastPhase<depth>(pass) ? stepPatches<depth, clip, kPhases - 1>(pass, queue)        \
                                       : stepPatches<depth, clip, 0>(pass, queue);                 \
    }

// At run time, only the half that the grid needs is compiled.
#ifndef TESSERA_CLIPPED_ONLY
TESSERA_KERNELS(shallow, 1, false)
TESSERA_KERNELS(deep, TESSERA_DEPTH, false)
#endif
#ifndef TESSERA_UNCLIPPED_ONLY
TESSERA_KERNELS(shallowClipped, 1, true)
TESSERA_KERNELS(deepClipped, TESSERA_DEPTH, true)
#endif

} // namespace tessera::cuda_pass
