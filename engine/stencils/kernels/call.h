#pragma once

// What a model's kernels are told. There are no standard headers.

namespace tessera::stencil {

inline constexpr int kComponentLimit = 64;
inline constexpr int kParameterLimit = 64;
inline constexpr int kUniformLimit = 48;
/// A CPU kernel is given runs of a row, of at most this many cells.
inline constexpr long long kRunCells = 4096;
/// A GPU block covers so many columns, and each of its threads up to so many rows. Kernels read,
/// and ignore, as many rows past the end.
inline constexpr int kBlockColumns = 128;
inline constexpr int kMostThreadRows = 8;

/// See Call::failure.
inline constexpr unsigned long long kNoFailure = ~0ULL;

/// A part of a reduction. The sum is exact, in fixed point, so that its order does not matter.
struct Tally {
    double least;
    double most;
    /// In units of 2^31, and of 1.
    long long high;
    long long low;
};

struct Call {
    /// Each component's cell 0, 0, 0. One that is updated in place has the same in both.
    void* sources[kComponentLimit];     // NOLINT(modernize-avoid-c-arrays)
    void* targets[kComponentLimit];     // NOLINT(modernize-avoid-c-arrays)
    double parameters[kParameterLimit]; // NOLINT(modernize-avoid-c-arrays)
    /// See Program::uniforms. Each is in the array of its type.
    float singles[kUniformLimit];  // NOLINT(modernize-avoid-c-arrays)
    double doubles[kUniformLimit]; // NOLINT(modernize-avoid-c-arrays)
    long long step;
    long long seed;
    /// Of a part of a grid: where its cell 0, 0, 0 lies on the whole.
    long long origin[3]; // NOLINT(modernize-avoid-c-arrays)
    /// Failures and reductions count only in this box.
    long long ownFirst[3]; // NOLINT(modernize-avoid-c-arrays)
    long long ownEnd[3];   // NOLINT(modernize-avoid-c-arrays)
    /// A reduction's terms are multiplied by both before they are summed.
    double scales[2]; // NOLINT(modernize-avoid-c-arrays)
    /// The least `step * kComponentLimit + component` that was not finite. A pass of several steps
    /// gives only its first step.
    unsigned long long* failure;
    /// On the GPU: one for each warp.
    Tally* tallies;

    constexpr unsigned long long failureCode(int component) const {
        return static_cast<unsigned long long>(step) * kComponentLimit + component;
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
