#include "kinds/automata/kernels/cpu_soups.h"

#include "kinds/automata/kernels/cpu_word.h"

namespace tessera::cpu_pass {
namespace {

constexpr Index kBandsInWord = sizeof(Word) / sizeof(Lane);
constexpr Index kWordsInRow = kTileBands / kBandsInWord;

/// The bands of a tile that are not its halo.
constexpr Lane kInner[kTileBands]{
    0, kColumnCells, kColumnCells, kColumnCells, kColumnCells, kColumnCells, kColumnCells, 0};

/// The lanes of two words in a row, from this one on.
template <int kFirst> TESSERA_INLINE Word lanesFrom(Word low, Word high) {
#if defined(__AVX512F__)
    return __builtin_shufflevector(low, high, kFirst, kFirst + 1, kFirst + 2, kFirst + 3,
                                   kFirst + 4, kFirst + 5, kFirst + 6, kFirst + 7);
#elif defined(__AVX2__)
    return __builtin_shufflevector(low, high, kFirst, kFirst + 1, kFirst + 2, kFirst + 3);
#else
    return __builtin_shufflevector(low, high, kFirst, kFirst + 1);
#endif
}

/// A bit for each lane that is not zero.
TESSERA_INLINE unsigned lanesSetIn(Word word) {
#if defined(__AVX512F__)
    using Signed = long long __attribute__((vector_size(kWordBytes)));
    constexpr int kNotEqual = 4;
    return __builtin_ia32_cmpq512_mask(Signed(word), Signed{}, kNotEqual, 0xFF);
#else
    using Reals = double __attribute__((vector_size(kWordBytes)));
#if defined(__AVX2__)
    return __builtin_ia32_movmskpd256(Reals(word != 0));
#else
    return __builtin_ia32_movmskpd(Reals(word != 0));
#endif
#endif
}

using SoupRow = Logic<0>::Row;

/// Those of its words that the rule does not read are never made.
template <int kFirst> TESSERA_INLINE SoupRow lanesFrom(const SoupRow& low, const SoupRow& high) {
    SoupRow row;
    row.own.planes[0] = lanesFrom<kFirst>(low.own.planes[0], high.own.planes[0]);
#pragma GCC unroll 32
    for (unsigned at = 0; at < sizeof row.signals / sizeof(Word); ++at) {
        row.signals[at] = lanesFrom<kFirst>(low.signals[at], high.signals[at]);
    }
    return row;
}

TESSERA_INLINE SoupRow summariseSoupRow(Word row) {
    return Logic<0>::summarise({{row}}, expose({{row << 1}}), expose({{row}}),
                               expose({{row >> 1}}));
}

struct TileWords {
    Word rows[kWordsInRow][kSoupHalo];

    TESSERA_INLINE void step() {
        SoupRow firsts[kWordsInRow];
        SoupRow lasts[kWordsInRow];
#pragma GCC unroll 4
        for (Index part = 0; part < kWordsInRow; ++part) {
            firsts[part] = summariseSoupRow(rows[part][0]);
            lasts[part] = summariseSoupRow(rows[part][kSoupHalo - 1]);
        }
#pragma GCC unroll 4
        for (Index part = 0; part < kWordsInRow; ++part) {
            SoupRow above = lanesFrom<kBandsInWord - 1>(
                lasts[(part + kWordsInRow - 1) % kWordsInRow], lasts[part]);
            SoupRow middle = firsts[part];
#pragma GCC unroll 8
            for (Index row = 0; row < kSoupHalo; ++row) {
                const SoupRow below =
                    row + 1 < kSoupHalo
                        ? summariseSoupRow(rows[part][row + 1])
                        : lanesFrom<1>(firsts[part], firsts[(part + 1) % kWordsInRow]);
                rows[part][row] = Logic<0>::nextState(above, middle, below).planes[0];
                above = middle;
                middle = below;
            }
        }
    }
};

/// Visits each word of a tile, with its place among the bands.
template <class Visit> TESSERA_INLINE void forEachWord(TileWords& words, const Visit& visit) {
#pragma GCC unroll 4
    for (Index part = 0; part < kWordsInRow; ++part) {
#pragma GCC unroll 8
        for (Index row = 0; row < kSoupHalo; ++row) {
            visit(words.rows[part][row], row, part * kBandsInWord);
        }
    }
}

template <bool kMarks> void stepSoupTile(SoupTile& tile, Index generations) {
    const Index first = tile.firstBand;
    SoupColumn& own = *tile.own;
    const SoupColumn& west = *tile.west;
    const SoupColumn& east = *tile.east;
    TileWords words;
    forEachWord(words, [&](Word& word, Index row, Index band) {
        word = load(&own.cells[row][first + band]) |
               load(&west.cells[row][first + band]) >> kColumnWidth |
               load(&east.cells[row][first + band]) << kColumnWidth;
    });
    Word occupied[kWordsInRow]{};
    const auto mark = [&](Word& word, Index row, Index band) {
        Lane* const marks = &own.marks[row][first + band];
        store(marks, load(marks) | (word & load(&kInner[band])));
        occupied[band / kBandsInWord] |= word;
    };
    for (Index generation = 0; generation < generations; ++generation) {
        if constexpr (kMarks) {
            forEachWord(words, mark);
        }
        words.step();
    }
    if constexpr (kMarks) {
        forEachWord(words, mark);
    }

    Word changes[kWordsInRow]{};
    forEachWord(words, [&](Word& word, Index row, Index band) {
        store(&tile.next[row][band], word);
        changes[band / kBandsInWord] |= word ^ load(&own.cells[row][first + band]);
        occupied[band / kBandsInWord] |= word;
    });
    constexpr Lane kWestCells = ((Lane{1} << kSoupHalo) - 1) << kSoupHalo;
    tile.changed = tile.changedWest = tile.changedEast = tile.occupied = 0;
#pragma GCC unroll 4
    for (Index band = 0; band < kTileBands; band += kBandsInWord) {
        const Word inner = load(&kInner[band]);
        const Word changed = changes[band / kBandsInWord] & inner;
        store(&own.changes[first + band], changed | (load(&own.changes[first + band]) & ~inner));
        tile.changed |= lanesSetIn(changed) << band;
        tile.changedWest |= lanesSetIn(changed & kWestCells) << band;
        tile.changedEast |= lanesSetIn(changed & kWestCells << (kColumnWidth - kSoupHalo)) << band;
        tile.occupied |= lanesSetIn(occupied[band / kBandsInWord] & inner) << band;
    }
}

void commitSoupTile(const SoupTile& tile) {
    Lane* const cells = &tile.own->cells[0][tile.firstBand];
#pragma GCC unroll 4
    for (Index band = 0; band < kTileBands; band += kBandsInWord) {
        const Word inner = load(&kInner[band]);
#pragma GCC unroll 8
        for (Index row = 0; row < kSoupHalo; ++row) {
            Lane* const words = cells + row * kColumnBands + band;
            store(words, (load(&tile.next[row][band]) & inner) | (load(words) & ~inner));
        }
    }
}

} // namespace

extern "C" void TESSERA_SOUPS_NAME(const SoupBatch* batch) {
    for (Index tile = 0; tile < batch->count; ++tile) {
        (batch->marks ? stepSoupTile<true> : stepSoupTile<false>)(batch->tiles[tile],
                                                                  batch->generations);
    }
    for (Index tile = 0; tile < batch->count; ++tile) {
        if (batch->tiles[tile].changed != 0) {
            commitSoupTile(batch->tiles[tile]);
        }
    }
}

} // namespace tessera::cpu_pass
