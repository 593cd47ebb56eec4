#pragma once

// The loops round a model's generated code, on the CPU.

#include "kinds/stencils/kernels/tally.h"

namespace tessera::stencil {

TESSERA_INLINE const TableEntries& tablesOf(const Call& call) {
    return call.tables;
}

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

/// The cells of a run whose failures and terms count.
struct OwnCells {
    template <class Shape>
    OwnCells(const Call& call, const Run<Shape>& run)
        : begin(run.begin > call.ownFirst[0] ? run.begin : call.ownFirst[0]),
          count(begin < run.end && owns(call, begin, run.y, run.z)
                    ? lesser(run.end, call.ownEnd[0]) - begin
                    : 0) {}

    /// For a cell of the run. Narrow numbers fill a vector better.
    TESSERA_INLINE bool has(Whole x) const {
        return static_cast<unsigned>(x) - static_cast<unsigned>(begin) <
               static_cast<unsigned>(count);
    }

    Whole begin;
    Whole count;
};

/// The margins of a row that has just been written, while it is still in the cache.
template <bool kWraps, class Stored>
TESSERA_INLINE void fillEnds(Stored* row, Whole width, Whole margin) {
    for (Whole depth = 0; depth < margin; ++depth) {
        row[-1 - depth] = row[mirroredOrWrapped(-1 - depth, width, kWraps)];
        row[width + depth] = row[mirroredOrWrapped(width + depth, width, kWraps)];
    }
}

/// The cause for the first component that a run left not finite, in a cell of its own.
template <class Stage>
__attribute__((cold)) unsigned firstFailure(const Call& call, const Run<Stage>& run) {
    unsigned cause = kNoCause;
    for (Whole x = run.begin; x < run.end; ++x) {
        if (owns(call, x, run.y, run.z)) {
            cause = lesser(cause, Stage::failureOf(Stage::stored(call, x, run.y, run.z)));
        }
    }
    return cause;
}

/// Returns the least cause of any failure.
template <class Stage> unsigned runStage(const Call& given, Whole firstRun, Whole endRun) {
    // A copy, which no store can be taken to change.
    const Call call = given;
    unsigned cause = kNoCause;
    for (Whole number = firstRun; number < endRun; ++number) {
        const Run<Stage> run(number);
        const OwnCells own(call, run);
        decltype(Stage::marksOf({})) marks = 0;
        for (Whole first = run.begin; first < run.end; first += Stage::kBatch) {
            const Whole firstSum = lesser(first, Stage::kWidth - Stage::kBatch);
            const Whole end = lesser(first + Stage::kBatch, run.end);
            const auto sums = Stage::sumsAt(call, firstSum, run.y, run.z);
            // No cell reads what another writes.
#ifdef __clang__
#pragma clang loop vectorize(assume_safety)
#else
#pragma GCC ivdep
#endif
            for (Whole x = first; x < end; ++x) {
                const auto cell = Stage::compute(call, x, run.y, run.z, sums, x - firstSum);
                Stage::store(call, x, run.y, run.z, cell);
                marks |= Stage::marksOf(cell);
                if constexpr (Stage::kMayFault) {
                    cause = lesser(cause, op::select(own.has(x), causeOf(cell.fault), kNoCause));
                }
            }
        }
        if (run.end == Stage::kWidth) {
            Stage::fillEnds(call, run.y, run.z);
        }
        if (marks != 0) {
            cause = lesser(cause, firstFailure(given, run));
        }
    }
    return cause;
}

/// The terms go through a buffer, so that one vector loop computes them and another gathers them.
template <class Term>
void tallyRuns(const Call& given, Whole firstRun, Whole endRun, Tally& result) {
    const Call call = given;
    Gatherer<Term::kKind> gatherer;
    unsigned cause = kNoCause;
    typename Term::Number terms[kRunCells]; // NOLINT(modernize-avoid-c-arrays)
    for (Whole number = firstRun; number < endRun; ++number) {
        const Run<Term> run(number);
        const OwnCells own(call, run);
        for (Whole at = 0; at < own.count; ++at) {
            const auto cell = Term::compute(call, own.begin + at, run.y, run.z);
            terms[at] = cell.term;
            cause = lesser(cause, causeOf(cell.fault));
        }
        for (Whole at = 0; at < own.count; ++at) {
            gatherer.add(terms[at], call);
        }
    }
    result = gatherer.tally();
    result.cause = cause;
}

} // namespace tessera::stencil

#define TESSERA_STAGE(name, Stage)                                                                 \
    extern "C" unsigned name(const Call& call, Whole first, Whole end) {                           \
        return runStage<Stage>(call, first, end);                                                  \
    }
#define TESSERA_TERM(name, Term)                                                                   \
    extern "C" void name(const Call& call, Whole first, Whole end, Tally& tally) {                 \
        tallyRuns<Term>(call, first, end, tally);                                                  \
    }
