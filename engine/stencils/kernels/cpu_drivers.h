#pragma once

// The loops round a model's generated code, on the CPU.

#include "stencils/kernels/common.h"

namespace tessera::stencil {

/// A run of a shape's cells, by its number.
template <class Shape> struct Run {
    static constexpr Whole kInRow = (Shape::kWidth + kRunCells - 1) / kRunCells;

    explicit Run(Whole number)
        : begin(number % kInRow * kRunCells),
          end(begin + kRunCells < Shape::kWidth ? begin + kRunCells : Shape::kWidth),
          y(number / kInRow % Shape::kHeight), z(number / kInRow / Shape::kHeight) {}

    Whole begin;
    Whole end;
    Whole y;
    Whole z;
};

/// The margins of a row that has just been written, while it is still in the cache.
template <bool kWraps, class Stored>
TESSERA_INLINE void fillEnds(Stored* row, Whole width, Whole margin) {
    for (Whole depth = 0; depth < margin; ++depth) {
        row[-1 - depth] = row[mirroredOrWrapped(-1 - depth, width, kWraps)];
        row[width + depth] = row[mirroredOrWrapped(width + depth, width, kWraps)];
    }
}

/// The first component that a run left not finite in a cell of its own, or else kComponentLimit.
template <class Stage>
__attribute__((cold)) int firstFailure(const Call& call, const Run<Stage>& run) {
    int failed = kComponentLimit;
    for (Whole x = run.begin; x < run.end; ++x) {
        const int here = Stage::failureOf(Stage::stored(call, x, run.y, run.z));
        failed = here < failed && owns(call, x, run.y, run.z) ? here : failed;
    }
    return failed;
}

/// Returns the first failure of any run.
template <class Stage> int runStage(const Call& given, Whole firstRun, Whole endRun) {
    // A copy, which no store can be taken to change.
    const Call call = given;
    int failed = kComponentLimit;
    for (Whole number = firstRun; number < endRun; ++number) {
        const Run<Stage> run(number);
        decltype(Stage::marksOf({})) marks = 0;
        // No cell reads what another writes.
#ifdef __clang__
#pragma clang loop vectorize(assume_safety)
#else
#pragma GCC ivdep
#endif
        for (Whole x = run.begin; x < run.end; ++x) {
            const auto cell = Stage::compute(call, x, run.y, run.z);
            Stage::store(call, x, run.y, run.z, cell);
            marks |= Stage::marksOf(cell);
        }
        if constexpr (Stage::kWidth <= kRunCells) {
            Stage::fillEnds(call, run.y, run.z);
        }
        if (marks != 0) {
            const int here = firstFailure(given, run);
            failed = here < failed ? here : failed;
        }
    }
    return failed;
}

/// The terms go through a buffer, so that one vector loop computes them and another merges them.
template <class Term>
void tallyRuns(const Call& given, Whole firstRun, Whole endRun, Tally& result) {
    const Call call = given;
    double least = emptyTally().least;
    double most = emptyTally().most;
    Whole high = 0;
    Whole low = 0;
    double terms[kRunCells]; // NOLINT(modernize-avoid-c-arrays)
    for (Whole number = firstRun; number < endRun; ++number) {
        const Run<Term> run(number);
        const Whole begin = run.begin > call.ownFirst[0] ? run.begin : call.ownFirst[0];
        const Whole count = (run.end < call.ownEnd[0] ? run.end : call.ownEnd[0]) - begin;
        if (!owns(call, begin, run.y, run.z)) {
            continue;
        }
        for (Whole cell = 0; cell < count; ++cell) {
            terms[cell] = Term::value(call, begin + cell, run.y, run.z);
        }
#pragma omp simd reduction(min : least) reduction(max : most)
        for (Whole cell = 0; cell < count; ++cell) {
            const Tally one = tallyOf(terms[cell], call);
            least = one.least < least ? one.least : least;
            most = one.most > most ? one.most : most;
        }
        // Only a sum has scales.
        const Whole summed = call.scales[0] != 0 ? count : 0;
        for (Whole cell = 0; cell < summed; ++cell) {
            const Tally one = tallyOf(terms[cell], call);
            high += one.high;
            low += one.low;
        }
    }
    result = {least, most, high, low};
}

extern "C" void fillMargins(const MarginCall& call, Whole firstOuter, Whole endOuter) {
    for (Whole outer = firstOuter; outer < endOuter; ++outer) {
        for (Whole depth = 0; depth < 2 * call.margin; ++depth) {
            fillMarginCells(call, 0, call.innerCount, depth, outer);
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
