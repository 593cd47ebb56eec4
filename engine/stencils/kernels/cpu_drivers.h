#pragma once

// The loops round a model's generated code, on the CPU.

#include "stencils/kernels/common.h"

namespace tessera::stencil {

/// Calls `visit(begin, end, y, z)` for some of a shape's runs.
template <class Shape, class Visit>
TESSERA_INLINE void forEachRun(Whole firstRun, Whole endRun, const Visit& visit) {
    constexpr Whole kRunsInRow = (Shape::kWidth + kRunCells - 1) / kRunCells;
    for (Whole run = firstRun; run < endRun; ++run) {
        const Whole row = run / kRunsInRow;
        const Whole begin = run % kRunsInRow * kRunCells;
        visit(begin, begin + kRunCells < Shape::kWidth ? begin + kRunCells : Shape::kWidth,
              row % Shape::kHeight, row / Shape::kHeight);
    }
}

/// Returns the first component that was not finite, or else kComponentLimit.
template <class Stage> int runStage(const Call& given, Whole firstRun, Whole endRun) {
    // A copy, which no store can be taken to change.
    const Call call = given;
    int worst = kComponentLimit;
    forEachRun<Stage>(firstRun, endRun, [&](Whole begin, Whole end, Whole y, Whole z) {
        int failed = kComponentLimit;
#pragma omp simd reduction(min : failed)
        for (Whole x = begin; x < end; ++x) {
            const int here = Stage::update(call, x, y, z);
            failed = here < failed ? here : failed;
        }
        worst = failed < worst ? failed : worst;
    });
    return worst;
}

template <class Term>
void tallyRuns(const Call& call, Whole firstRun, Whole endRun, Tally& result) {
    Tally tally = emptyTally();
    forEachRun<Term>(firstRun, endRun, [&](Whole begin, Whole end, Whole y, Whole z) {
        for (Whole x = begin; x < end; ++x) {
            tally = merged(tally, tallyOf(Term::value(call, x, y, z), call));
        }
    });
    result = tally;
}

extern "C" void fillMargins(const MarginCall& call, Whole firstOuter, Whole endOuter) {
    for (Whole outer = firstOuter; outer < endOuter; ++outer) {
        for (Whole depth = 0; depth < 2 * call.margin; ++depth) {
            for (Whole inner = 0; inner < call.innerCount; ++inner) {
                fillMarginCell(call, inner, depth, outer);
            }
        }
    }
}

} // namespace tessera::stencil

#define TESSERA_STAGE(name, Stage)                                                                 \
    extern "C" int name(const Call& call, Whole first, Whole end) {                                \
        return runStage<Stage>(call, first, end);                                                  \
    }
#define TESSERA_TERM(name, Term)                                                                   \
    extern "C" void name(const Call& call, Whole first, Whole end, Tally& tally) {                 \
        tallyRuns<Term>(call, first, end, tally);                                                  \
    }
