#pragma once

// What the CPU's and the GPU's kernels share.

#include "kinds/stencils/kernels/call.h"
#include "kinds/stencils/kernels/operations.h"

namespace tessera::stencil {

using op::Whole;

/// For a position that is less than a lap off.
template <class Number> TESSERA_INLINE Number wrapped(Number position, Number size) {
    return position + (position < 0 ? size : 0) - (position >= size ? size : 0);
}

template <class Number> TESSERA_INLINE Number mirrored(Number position, Number size) {
    return position < 0 ? -1 - position : (position < size ? position : 2 * size - 1 - position);
}

TESSERA_INLINE bool owns(const Call& call, Whole x, Whole y, Whole z) {
    return x >= call.ownFirst[0] && x < call.ownEnd[0] && y >= call.ownFirst[1] &&
           y < call.ownEnd[1] && z >= call.ownFirst[2] && z < call.ownEnd[2];
}

/// Of a fault's node, which is 0 where there is none.
TESSERA_INLINE unsigned causeOf(Whole fault) {
    return static_cast<unsigned>(fault) - 1;
}

template <class Number> TESSERA_INLINE Number lesser(Number a, Number b) {
    return b < a ? b : a;
}

template <class Stored, class Value> TESSERA_INLINE Stored storedAs(Value value) {
    if constexpr (sizeof(Stored) == sizeof(Half)) {
        return Half::nearest(value);
    } else {
        return static_cast<Stored>(value);
    }
}

/// Cells that nobody uses may hold anything, so their keys are kept within the table too.
template <class Value>
TESSERA_INLINE Value entryOf(const TableEntries& tables, int first, int entries, int key) {
    const int index = first + static_cast<int>(lesser<unsigned>(key, entries - 1));
    if constexpr (sizeof(Value) == sizeof(op::Bits)) {
        return op::sameBits<Value>(tables.wide[index]);
    } else {
        return op::sameBits<Value>(tables.narrow[index]);
    }
}

/// Terms of a LoopSum that read evenly apart.
struct Stretch {
    short x;
    short y;
    short z;
    int terms;
    bool endsGroup;
};

/// A LoopSum for a batch of cells, whose additions overlap. It starts from -0, which changes
/// nothing.
template <class Value, int kCells, int kStretches, class TermOf>
TESSERA_INLINE void
addUp(Value (&totals)[kCells],                // NOLINT(modernize-avoid-c-arrays)
      const Stretch (&stretches)[kStretches], // NOLINT(modernize-avoid-c-arrays)
      const TermOf& termOf) {
    const auto plus = [](Value a, Value b) {
        if constexpr (Value(0.5) == 0) {
            return op::addWhole(a, b);
        } else {
            return op::add(a, b);
        }
    };
    Value group[kCells]; // NOLINT(modernize-avoid-c-arrays)
    for (int at = 0; at < kCells; ++at) {
        totals[at] = group[at] = -Value{0};
    }
    Whole first = 0;
#ifdef __CUDACC_RTC__
#pragma unroll 1
#endif
    for (const Stretch stretch : stretches) {
        for (Whole along = 0; along < stretch.terms; ++along) {
            for (int at = 0; at < kCells; ++at) {
                group[at] = plus(group[at], termOf(stretch, along, first + along, at));
            }
        }
        first += stretch.terms;
        if (stretch.endsGroup) {
            for (int at = 0; at < kCells; ++at) {
                totals[at] = plus(totals[at], group[at]);
                group[at] = -Value{0};
            }
        }
    }
}

/// The cell that a position in a margin stands for.
TESSERA_INLINE Whole mirroredOrWrapped(Whole position, Whole size, bool wraps) {
    const Whole period = wraps ? size : 2 * size;
    Whole source = position + (position < 0 ? period : -period);
    // Division is slow, and only needed where the grid is narrower than its margin.
    if (source < 0 || source >= period) {
        source = (position % period + period) % period;
    }
    return source < size ? source : period - 1 - source;
}

/// `depth` counts the cells of both margins, the lower first.
TESSERA_INLINE void fillMarginCells(const MarginCall& call, Whole firstInner, Whole endInner,
                                    Whole depth, Whole outer) {
    const Whole position =
        depth < call.margin ? depth - call.margin : call.size + depth - call.margin;
    const Whole to = position * call.stride;
    const Whole from = mirroredOrWrapped(position, call.size, call.wraps) * call.stride;
    const auto copy = [&, innerStride = call.innerStride](auto* cells) {
        cells += outer * call.outerStride;
        for (Whole inner = firstInner; inner < endInner; ++inner) {
            cells[to + inner * innerStride] = cells[from + inner * innerStride];
        }
    };
    if (call.elementBytes == 4) {
        copy(static_cast<unsigned*>(call.first));
    } else if (call.elementBytes == 2) {
        copy(static_cast<unsigned short*>(call.first));
    } else if (call.elementBytes == 8) {
        copy(static_cast<op::Bits*>(call.first));
    } else {
        copy(static_cast<unsigned char*>(call.first));
    }
}

inline void fillMarginLines(const MarginCall& call, Whole firstOuter, Whole endOuter) {
    for (Whole outer = firstOuter; outer < endOuter; ++outer) {
        for (Whole depth = 0; depth < 2 * call.margin; ++depth) {
            fillMarginCells(call, 0, call.innerCount, depth, outer);
        }
    }
}

} // namespace tessera::stencil
