#pragma once

// What the CPU's and the GPU's kernels share.

#include "stencils/kernels/call.h"
#include "stencils/kernels/operations.h"

namespace tessera::stencil {

using op::Whole;

TESSERA_INLINE Tally emptyTally() {
    const auto infinity = op::sameBits<double>(0x7FF0000000000000ULL);
    return {infinity, -infinity, 0, 0};
}

TESSERA_INLINE Tally merged(const Tally& a, const Tally& b) {
    return {b.least < a.least ? b.least : a.least, b.most > a.most ? b.most : a.most,
            a.high + b.high, a.low + b.low};
}

TESSERA_INLINE Tally tallyOf(double term, const Call& call) {
    const Whole units =
        op::toWhole(op::multiply(op::multiply(term, call.scales[0]), call.scales[1]));
    // A NaN is as wide as can be.
    const Tally none = emptyTally();
    const bool isNumber = op::equal(term, term);
    return {isNumber ? term : none.most, isNumber ? term : none.least, units >> 31,
            units & 0x7FFFFFFF};
}

/// `depth` counts the cells of both margins, the lower first.
TESSERA_INLINE void fillMarginCell(const MarginCall& call, Whole inner, Whole depth, Whole outer) {
    const Whole position =
        depth < call.margin ? depth - call.margin : call.size + depth - call.margin;
    const Whole period = call.wraps ? call.size : 2 * call.size;
    Whole source = position + (position < 0 ? period : -period);
    // Division is slow, and only needed where the grid is narrower than its margin.
    if (source < 0 || source >= period) {
        source = (position % period + period) % period;
    }
    source = source < call.size ? source : period - 1 - source;

    const auto copy = [&](auto* cells) {
        cells += inner * call.innerStride + outer * call.outerStride;
        cells[position * call.stride] = cells[source * call.stride];
    };
    if (call.elementBytes == 4) {
        copy(static_cast<unsigned*>(call.first));
    } else if (call.elementBytes == 8) {
        copy(static_cast<op::Bits*>(call.first));
    } else {
        copy(static_cast<unsigned char*>(call.first));
    }
}

} // namespace tessera::stencil
