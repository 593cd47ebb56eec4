#pragma once

// What a model's kernels are told. There are no standard headers.

namespace tessera::stencil {

inline constexpr int kComponentLimit = 64;
inline constexpr int kParameterLimit = 64;
/// After the model's parameters come the values that the host works out. The time at step s is
/// `(s - kTimeOffset) * kTimeStep + kTimeBase`, and the rest are the program's `hostValues`.
inline constexpr int kTimeBase = kParameterLimit;
inline constexpr int kTimeOffset = kTimeBase + 1;
inline constexpr int kTimeStep = kTimeBase + 2;
inline constexpr int kFirstHostValue = kTimeBase + 3;
inline constexpr int kHostValueLimit = 32;
inline constexpr int kNarrowLimit = 288;
inline constexpr int kWideLimit = 96;
/// A CPU kernel is given runs of a row, of at most this many cells.
inline constexpr long long kRunCells = 4096;
/// A GPU block covers so many columns, and each of its threads up to so many rows.
inline constexpr int kBlockColumns = 128;
inline constexpr int kMostThreadRows = 8;

/// Why a block failed: a fault's number, or else this and a component that was not finite.
inline constexpr unsigned kNotFinite = 1U << 20U;
inline constexpr unsigned kNoCause = ~0U;
/// See Call::failure. A model has a stage for each field's start, and one for each block.
inline constexpr unsigned long long kNoFailure = ~0ULL;
inline constexpr unsigned long long kCodesInStage = 2ULL * kNotFinite;
inline constexpr unsigned long long kCodesInStep = kCodesInStage * 2 * kComponentLimit;

struct Tally;

/// The bits of a program's tables, of 32 and of 64 for each entry.
struct TableEntries {
    unsigned narrow[kNarrowLimit];       // NOLINT(modernize-avoid-c-arrays)
    unsigned long long wide[kWideLimit]; // NOLINT(modernize-avoid-c-arrays)
};

struct Call {
    /// Each component's cell 0, 0, 0. One that is updated in place has the same in both.
    void* sources[kComponentLimit];                       // NOLINT(modernize-avoid-c-arrays)
    void* targets[kComponentLimit];                       // NOLINT(modernize-avoid-c-arrays)
    double parameters[kFirstHostValue + kHostValueLimit]; // NOLINT(modernize-avoid-c-arrays)
    TableEntries tables;
    long long step;
    /// Failures are counted from this step, and name this stage.
    long long firstStep;
    long long stage;
    long long seed;
    /// Of a part of a grid: where its cell 0, 0, 0 lies on the whole.
    long long origin[3]; // NOLINT(modernize-avoid-c-arrays)
    /// Failures and reductions count only in this box.
    long long ownFirst[3]; // NOLINT(modernize-avoid-c-arrays)
    long long ownEnd[3];   // NOLINT(modernize-avoid-c-arrays)
    /// Along the grid's last axis, the cells that are wanted. A kernel may make others too, unless
    /// it is a GPU's.
    long long slabFirst;
    long long slabEnd;
    /// Of a GPU's stage: the number of the launch's first block.
    unsigned firstBlock;
    /// A real sum's terms are multiplied by both.
    double scales[2]; // NOLINT(modernize-avoid-c-arrays)
    /// The least `failureCode` so far. A pass of several steps gives only its first step.
    unsigned long long* failure;
    /// On the GPU: one for each block, and then room for one for each warp.
    Tally* tallies;

    constexpr unsigned long long failureCode(unsigned cause) const {
        return (step - firstStep) * kCodesInStep + stage * kCodesInStage + cause;
    }
};

/// Fills a component's margins along one axis. Both other axes count their margins in.
struct MarginCall {
    /// The first cell within the grid along the axis, and the first of all along the others.
    void* first;
    long long elementBytes;
    long long size;
    long long margin;
    long long stride;
    long long innerCount;
    long long innerStride;
    long long outerCount;
    long long outerStride;
    bool wraps;
};

} // namespace tessera::stencil
