#include "kinds/automata/range/kernels/host_rows.h"

#include "kinds/automata/range/kernels/next_states.h"

#include <immintrin.h>

namespace tessera::range_host {
namespace {

constexpr int kWordBits = 64;
#if defined(__AVX512BW__)
constexpr int kVectorBytes = 64;
#elif defined(__AVX2__)
constexpr int kVectorBytes = 32;
#else
constexpr int kVectorBytes = 16;
#endif

template <class Element, int kBytes> struct VectorOf {
    using Type [[gnu::vector_size(kBytes)]] = Element;
    static constexpr int kLanes = kBytes / sizeof(Element);

    static Type load(const Element* from) {
        Type vector;
        __builtin_memcpy(&vector, from, kBytes);
        return vector;
    }
    static void store(Element* to, Type vector) { __builtin_memcpy(to, &vector, kBytes); }
};

/// A bit for each lane of two vectors: whether it is above the limit's.
template <class Vector> Word lanesAbove(Vector first, Vector second, Vector limit) {
    constexpr bool kNarrow = sizeof(first[0]) == 2;
#if defined(__AVX512BW__)
    const auto bitsOf = [&](Vector lanes) -> Word {
        return kNarrow ? _mm512_cmpgt_epi16_mask(__m512i(lanes), __m512i(limit))
                       : _mm512_cmpgt_epi32_mask(__m512i(lanes), __m512i(limit));
    };
    return bitsOf(first) | bitsOf(second) << (kNarrow ? 32 : 16);
#elif defined(__AVX2__)
    if constexpr (kNarrow) {
        // Packing works within halves, which leaves the middle quarters exchanged.
        const __m256i packed = _mm256_packs_epi16(__m256i(first > limit), __m256i(second > limit));
        return static_cast<unsigned>(_mm256_movemask_epi8(_mm256_permute4x64_epi64(packed, 0xD8)));
    }
    return _mm256_movemask_ps(__m256(first > limit)) | _mm256_movemask_ps(__m256(second > limit))
                                                           << 8;
#else
    if constexpr (kNarrow) {
        return _mm_movemask_epi8(_mm_packs_epi16(__m128i(first > limit), __m128i(second > limit)));
    }
    return _mm_movemask_ps(__m128(first > limit)) | _mm_movemask_ps(__m128(second > limit)) << 4;
#endif
}

/// The first or second half of some signed bytes, at 16 bits each.
template <int kHalf, class Bytes> auto widened(Bytes bytes) {
#if defined(__AVX512BW__)
    return _mm512_cvtepi8_epi16(_mm512_maskz_extracti64x4_epi64(0xF, __m512i(bytes), kHalf));
#elif defined(__AVX2__)
    return _mm256_cvtepi8_epi16(_mm256_extracti128_si256(__m256i(bytes), kHalf));
#else
    const auto all = __m128i(bytes);
    return _mm_srai_epi16(kHalf == 0 ? _mm_unpacklo_epi8(all, all) : _mm_unpackhi_epi8(all, all),
                          8);
#endif
}

#if defined(__AVX512BW__)
/// Running sums within each eight cells, plus the count of the cells before those.
void sumBytesAlong(const Word* cells, Index words, __UINT8_TYPE__* sums) {
    using Bytes = VectorOf<__UINT8_TYPE__, kVectorBytes>;
    using Eights = VectorOf<Word, kVectorBytes>::Type;
    constexpr Word kEveryByte = 0x0101010101010101;
    const auto ownByte = __m512i(Eights{0, 1, 2, 3, 4, 5, 6, 7} * kEveryByte);
    __UINT8_TYPE__ earlier = 0;
    for (Index word = 0; word < words; ++word) {
        auto within = Eights(_mm512_maskz_set1_epi8(cells[word], 1));
        within += within << 8;
        within += within << 16;
        within += within << 32;
        const __m128i totals = _mm512_maskz_cvtepi64_epi8(0xFF, __m512i(within >> 56));
        const Word upToByte = Word(totals[0]) * kEveryByte;
        const __m512i before = _mm512_shuffle_epi8(__m512i(Eights{} + (upToByte << 8)), ownByte);
        Bytes::store(sums + word * kWordBits, Bytes::Type(within) + Bytes::Type(before) + earlier);
        earlier += static_cast<__UINT8_TYPE__>(upToByte >> 56);
    }
}
#endif

/// For each value of a byte: its bits, how many are set up to and including each, and their total.
template <class Sum> struct ByteTable {
    constexpr ByteTable() {
        for (unsigned byte = 0; byte < 256; ++byte) {
            for (unsigned bit = 0; bit < 8; ++bit) {
                bits[byte][bit] = static_cast<Sum>((byte >> bit) & 1U);
                upTo[byte][bit] = static_cast<Sum>(__builtin_popcount(byte & ((2U << bit) - 1)));
                total[byte][bit] = static_cast<Sum>(__builtin_popcount(byte));
            }
        }
    }

    alignas(32) Sum bits[256][8] = {};
    alignas(32) Sum upTo[256][8] = {};
    alignas(32) Sum total[256][8] = {};
};

template <class Sum, class Count, class Signed> struct VectorLoops {
    using Line = typename RowLoops<Sum, Count>::Line;
    using Range = typename RowLoops<Sum, Count>::Range;
    using Sums = VectorOf<Sum, kVectorBytes>;
    using Counts = VectorOf<Count, kVectorBytes>;
    using Vector = typename Counts::Type;
    using Mask = typename VectorOf<Signed, kVectorBytes>::Type;
    /// The sums for a byte of cells, or for half of one.
    using Part = VectorOf<Sum, (sizeof(Sum) == 1 ? 8 : 16)>;
    static constexpr Index kLanes = Counts::kLanes;
    static constexpr ByteTable<Sum> kTable{};

    static void sumAlong(const Word* cells, Index words, Sum* sums) {
#if defined(__AVX512BW__)
        if constexpr (sizeof(Sum) == 1) {
            return sumBytesAlong(cells, words, sums);
        }
#endif
        const auto* bytes = reinterpret_cast<const unsigned char*>(cells);
        typename Part::Type earlier{};
#pragma GCC unroll 8
        for (Index index = 0; index < 8 * words; ++index) {
            const unsigned byte = bytes[index];
#pragma GCC unroll 2
            for (int bit = 0; bit < 8; bit += Part::kLanes) {
                Part::store(sums + 8 * index + bit, earlier + Part::load(kTable.upTo[byte] + bit));
            }
            earlier += Part::load(kTable.total[byte]);
        }
    }

    static void sumDown(const Word* cells, Index words, const Sum* above, Sum* sums) {
#if defined(__AVX512BW__)
        if constexpr (sizeof(Sum) == 1) {
            for (Index cell = 0; cell < words * kWordBits; cell += kWordBits) {
                const __m512i ones = _mm512_maskz_set1_epi8(cells[cell / kWordBits], 1);
                Sums::store(sums + cell, Sums::load(above + cell) + typename Sums::Type(ones));
            }
            return;
        }
#endif
        const auto* bytes = reinterpret_cast<const unsigned char*>(cells);
#pragma GCC unroll 8
        for (Index cell = 0; cell < words * kWordBits; cell += Part::kLanes) {
            const Sum* ones = kTable.bits[bytes[cell >> 3]] + (cell & 7);
            Part::store(sums + cell, Part::load(above + cell) + Part::load(ones));
        }
    }

    static void addChange(typename Sums::Type change, Count* counts) {
        if constexpr (sizeof(Sum) == sizeof(Count)) {
            Counts::store(counts, Counts::load(counts) + change);
        } else {
            Counts::store(counts, Counts::load(counts) + Vector(widened<0>(change)));
            Counts::store(counts + kLanes,
                          Counts::load(counts + kLanes) + Vector(widened<1>(change)));
        }
    }

    static void addLines(const Line* lines, Index lineCount, Index words, Count* counts) {
        constexpr Index kTogether = kWordBits / Sums::kLanes < 4 ? kWordBits / Sums::kLanes : 4;
        for (Index first = 0; first < words * kWordBits; first += kTogether * Sums::kLanes) {
            typename Sums::Type changes[kTogether] = {};
            for (const Line* line = lines; line != lines + lineCount; ++line) {
#pragma GCC unroll 4
                for (Index part = 0; part < kTogether; ++part) {
                    const Index cell = first + part * Sums::kLanes;
                    const auto cells =
                        Sums::load(line->last + cell) - Sums::load(line->before + cell);
                    changes[part] += sizeof(Sum) == 1 ? cells : line->weight * cells;
                }
            }
#pragma GCC unroll 4
            for (Index part = 0; part < kTogether; ++part) {
                addChange(changes[part], counts + first + part * Sums::kLanes);
            }
        }
    }

    static void select(const Range* ranges, Index rangeCount, const Count* counts, Index words,
                       Word* cells) {
        // Vectors compare only signed numbers. Flipping the top bit puts unsigned ones in order.
        constexpr Count kTopBit = Count{1} << (8 * sizeof(Count) - 1);
        for (Index word = 0; word < words && rangeCount == 0; ++word) {
            cells[word] = 0;
        }
        for (const Range* range = ranges; range != ranges + rangeCount; ++range) {
            const Vector low = Vector{} + static_cast<Count>(range->low ^ kTopBit);
            const Mask extent = Mask{} + static_cast<Signed>(range->extent ^ kTopBit);
            const auto above = [&](Index cell) { return Mask(Counts::load(counts + cell) - low); };
            for (Index word = 0; word < words; ++word) {
                Word missed = 0;
#pragma GCC unroll 8
                for (Index bit = 0; bit < kWordBits; bit += 2 * kLanes) {
                    const Index cell = word * kWordBits + bit;
                    missed |= lanesAbove(above(cell), above(cell + kLanes), extent) << bit;
                }
                cells[word] = ~missed | (range == ranges ? 0 : cells[word]);
            }
        }
    }

    static constexpr RowLoops<Sum, Count> kLoops{sumAlong, sumDown, addLines, select};
};

/// Calls `visit(Words{}, word)` along a row, with whole vectors and then with single words.
template <class Visit> void alongRow(Index words, const Visit& visit) {
    using Wide = VectorOf<Word, kVectorBytes>;
    Index word = 0;
    for (; word + Wide::kLanes <= words; word += Wide::kLanes) {
        visit(Wide{}, word);
    }
    for (; word < words; ++word) {
        visit(VectorOf<Word, sizeof(Word)>{}, word);
    }
}

void findStateOne(const Word* row, Index words, Index planeWords, int planes, Word* cells) {
    alongRow(words, [&]<class Words>(Words, Index word) {
        Words::store(cells + word, cellsInStateOne(planes, [&](int plane) {
                         return Words::load(row + word + plane * planeWords);
                     }));
    });
}

bool update(const RowUpdate& row) {
    Word anyChanges = 0;
    alongRow(row.words, [&]<class Words>(Words, Index word) {
        const auto onGrid = Words::load(row.onGrid + word);
        typename Words::Type changes{};
        storeNextStates(
            row.states, row.planes, Words::load(row.births + word),
            Words::load(row.survivals + word),
            [&](int plane) { return Words::load(row.source + word + plane * row.planeWords); },
            [&](int plane, typename Words::Type bits) {
                Word* target = row.target + word + plane * row.planeWords;
                changes |= (bits ^ Words::load(target)) & onGrid;
                Words::store(target, bits & onGrid);
            });
        Words::store(row.changed + word, Words::load(row.changed + word) | changes);
#pragma GCC unroll 8
        for (int lane = 0; lane < Words::kLanes; ++lane) {
            anyChanges |= changes[lane];
        }
    });
    return anyChanges != 0;
}

constexpr Loops kLoops{VectorLoops<__UINT8_TYPE__, __UINT16_TYPE__, __INT16_TYPE__>::kLoops,
                       VectorLoops<__UINT16_TYPE__, __UINT16_TYPE__, __INT16_TYPE__>::kLoops,
                       VectorLoops<__UINT32_TYPE__, __UINT32_TYPE__, __INT32_TYPE__>::kLoops,
                       findStateOne, update};

} // namespace

#if defined(__AVX512BW__)
const Loops& avx512Loops() {
#elif defined(__AVX2__)
const Loops& avx2Loops() {
#else
const Loops& sse2Loops() {
#endif
    return kLoops;
}

} // namespace tessera::range_host
