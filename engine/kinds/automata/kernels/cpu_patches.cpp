// Advances a few small patches, one in each lane of a vector. It wastes more on halos than
// cpu_pass.cpp does, but can follow a glider, and takes any number of states.

#include "kinds/automata/kernels/cpu_patches.h"

#include "kinds/automata/kernels/cpu_word.h"

namespace tessera::cpu_pass {
namespace {

constexpr Index kRowLanes = kStatePlanes * kPatchLanes;

template <class Rule> TESSERA_INLINE typename Rule::Row summarisePatchRow(const Lane* row) {
    Cell own;
#pragma GCC unroll 8
    for (int plane = 0; plane < kStatePlanes; ++plane) {
        own.planes[plane] = load(row + plane * kPatchLanes);
    }
    const Signals centre = expose(own);
    Signals west;
    Signals east;
#pragma GCC unroll 8
    for (int signal = 0; signal < kSignals; ++signal) {
        west.words[signal] = centre.words[signal] << 1;
        east.words[signal] = centre.words[signal] >> 1;
    }
    return Rule::summarise(own, west, centre, east);
}

/// One generation of rows [top, bottom). A row is overwritten only after it has been summarised.
template <class Rule, bool kClip>
__attribute__((noinline)) void stepPatchRows(Lane* cells, const Lane* inside, Index top,
                                             Index bottom) {
    auto above = summarisePatchRow<Rule>(cells + (top - 1) * kRowLanes);
    auto middle = summarisePatchRow<Rule>(cells + top * kRowLanes);
#pragma GCC unroll 2
    for (Index row = top; row < bottom; ++row) {
        const auto below = summarisePatchRow<Rule>(cells + (row + 1) * kRowLanes);
        const Cell next = Rule::nextState(above, middle, below);
        const Word mask = kClip ? load(inside + row * kPatchLanes) : ~Word{};
#pragma GCC unroll 8
        for (int plane = 0; plane < kStatePlanes; ++plane) {
            store(cells + row * kRowLanes + plane * kPatchLanes, next.planes[plane] & mask);
        }
        above = middle;
        middle = below;
    }
}

template <class Rule> void stepGeneration(const PatchBatch& batch, Index generation) {
    constexpr Index kWordLanes = sizeof(Word) / sizeof(Lane);
    const Index bottom = batch.rows - generation;
    for (Index first = 0; first < batch.patches; first += kWordLanes) {
        if (batch.inside != nullptr) {
            stepPatchRows<Rule, true>(batch.cells + first, batch.inside + first, generation,
                                      bottom);
        } else {
            stepPatchRows<Rule, false>(batch.cells + first, nullptr, generation, bottom);
        }
    }
}

} // namespace

extern "C" void TESSERA_PATCHES_NAME(const PatchBatch* batch) {
    for (Index generation = 1; generation <= batch->depth; ++generation) {
        if ((batch->phase + generation - 1) % kPhases == 0) {
            stepGeneration<Logic<0>>(*batch, generation);
        } else {
            stepGeneration<Logic<kPhases - 1>>(*batch, generation);
        }
    }
}

} // namespace tessera::cpu_pass
