#include "kinds/automata/kernels/cpu_rows.h"

#include "kinds/automata/kernels/cpu_word.h"

namespace tessera::cpu_pass {
namespace {

TESSERA_INLINE Cell cellsAt(const Lane* words, Index planeWords) {
    Cell cells;
#pragma GCC unroll 8
    for (int plane = 0; plane < kStatePlanes; ++plane) {
        cells.planes[plane] = load(words + plane * planeWords);
    }
    return cells;
}

template <class Rule>
TESSERA_INLINE typename Rule::Row summariseWords(const Lane* words, Index planeWords) {
    const Cell own = cellsAt(words, planeWords);
    Cell west = cellsAt(words - 1, planeWords);
    Cell east = cellsAt(words + 1, planeWords);
#pragma GCC unroll 8
    for (int plane = 0; plane < kStatePlanes; ++plane) {
        west.planes[plane] = own.planes[plane] << 1 | west.planes[plane] >> 63;
        east.planes[plane] = own.planes[plane] >> 1 | east.planes[plane] << 63;
    }
    return Rule::summarise(own, expose(west), expose(own), expose(east));
}

/// The batch is a copy, which no store can be taken to change.
template <class Rule> void stepRows(const RowBatch batch) {
    constexpr Index kWordLanes = sizeof(Word) / sizeof(Lane);
    for (Index first = 0; first < batch.words; first += kWordLanes) {
        const Index word = first + kWordLanes < batch.words ? first : batch.words - kWordLanes;
        const Lane* source = batch.source + word;
        auto above = summariseWords<Rule>(source + batch.above, batch.planeWords);
        auto middle = summariseWords<Rule>(source, batch.planeWords);
        for (Index row = 0; row < batch.rows; ++row) {
            const auto below = summariseWords<Rule>(
                source + (row + 1 < batch.rows ? (row + 1) * batch.pitch : batch.below),
                batch.planeWords);
            const Cell next = Rule::nextState(above, middle, below);
#pragma GCC unroll 8
            for (int plane = 0; plane < kStatePlanes; ++plane) {
                store(batch.target + word + row * batch.pitch + plane * batch.planeWords,
                      next.planes[plane]);
            }
            above = middle;
            middle = below;
        }
    }
}

} // namespace

extern "C" void TESSERA_ROWS_NAME(const RowBatch* batch) {
    if (batch->phase % kPhases == 0) {
        stepRows<Logic<0>>(*batch);
    } else {
        stepRows<Logic<kPhases - 1>>(*batch);
    }
}

} // namespace tessera::cpu_pass
