#pragma once

// What the kernels of an array program are told. There are no standard headers.
// NOLINTBEGIN(modernize-avoid-c-arrays)

namespace tessera::array {

using Whole = long;

/// A variable's type says which part counts. A Boolean is a whole 0 or 1.
union Cell {
    Whole whole;
    double real;
};

inline constexpr int kMostDimensions = 3;
/// A scalar takes one, and an array one and one more for each dimension.
inline constexpr int kMostWords = 128;
/// The most threads in a GPU's block, where a kernel leaves its shape to Tessera.
inline constexpr int kBlockThreads = 256;
inline constexpr Whole kMostWhole = 0x7FFF'FFFF'FFFF'FFFF;

enum class Fault { None, Subscript, Zero, Size, Undefined, Assertion, Cancelled };

struct Failure {
    Fault fault;
    /// In the program's text.
    Whole place;
    Whole value;
    Whole limit;
};

/// Where a GPU keeps the failure of the first item of the first launch that had one.
struct Status {
    /// Later launches give up.
    Whole lastLaunch;
    Whole item;
    int lock;
    Failure failure;
};

/// The work items of a launch. Neighbours along the first dimension run together.
struct Geometry {
    Whole dimensions = 1;
    Whole size[kMostDimensions] = {1, 1, 1};
    Whole groupSize[kMostDimensions] = {1, 1, 1};

    constexpr Whole items() const { return size[0] * size[1] * size[2]; }
    constexpr Whole groupItems() const { return groupSize[0] * groupSize[1] * groupSize[2]; }
    constexpr Whole groups(int axis) const { return size[axis] / groupSize[axis]; }
};

struct Call {
    Geometry geometry;
    /// In host memory. Another thread sets it.
    const int* cancelled;
    /// Only for a GPU, whose grids are limited, so that a launch may take several.
    Whole firstBlock[kMostDimensions];
    Whole launch;
    Status* status;
    Cell words[kMostWords];
};

/// One work item. Its numbers count from 0.
struct Item {
    const Call& call;
    Whole global[kMostDimensions];
    Whole local[kMostDimensions];
    Whole group[kMostDimensions];
    /// Where its group keeps its variables.
    Whole slot;
    /// Only for a GPU: they space out its looks at `cancelled`.
    unsigned turns;
    Whole lastLook;
};

constexpr Item itemAt(const Call& call, Whole x, Whole y, Whole z) {
    const Whole* size = call.geometry.groupSize;
    return {call,
            {x, y, z},
            {x % size[0], y % size[1], z % size[2]},
            {x / size[0], y / size[1], z / size[2]},
            0,
            0,
            0};
}

} // namespace tessera::array

// NOLINTEND(modernize-avoid-c-arrays)
