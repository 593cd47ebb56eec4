#pragma once

// A kernel is a struct that is called with some lanes: a few words of every column or plane, which
// hold the same membranes. A CPU gives it a run of words, and a GPU a thread's share of a warp's.
// The same source serves both. The lanes have
//
//   kWords, word(i)     how many words there are, and their numbers
//   part                which of the launch's independent parts to do
//   tally(slot, n)      adds to a sum that goes back to the host
//   any(truth)          whether it holds here or in a thread that must take the same branch
//
// Threads must reach `tally` and `any` together, and so words beyond the last membrane are run too.

#include "base/anywhere.h"
#include "base/cell_words.h"

namespace tessera::membrane {

using Word = std::uint64_t;

/// Every kernel's words divide this. Columns and planes are padded to it with zeros.
inline constexpr Index kPaddedWords = 256;

constexpr Index padded(Index words) {
    return ceilDiv(words, kPaddedWords) * kPaddedWords;
}

/// The gap keeps columns from competing for the same sets of a cache.
constexpr Index pitchFor(Index words) {
    return padded(words) + 16;
}

/// Columns or planes of equal length, side by side.
struct Sheet {
    Word* first = nullptr;
    Index pitch = 0;

    TESSERA_ANYWHERE Word* operator[](Index number) const { return first + number * pitch; }
};

TESSERA_ANYWHERE Word onesIn(Word word) {
#ifdef __CUDA_ARCH__
    return __popcll(word);
#else
    return __builtin_popcountll(word);
#endif
}

/// Counts that fill a word, each with its top bit clear. So a word's arithmetic is theirs.
template <int kBits> struct Packed {
    static constexpr int kWidth = kBits;
    static constexpr int kCounts = 64 / kBits;
    static constexpr Word kMost = lowBits(kBits - 1);
    static constexpr Word kOnes = kAllCells / lowBits(kBits);
    static constexpr Word kTops = kOnes << (kBits - 1);

    static TESSERA_ANYWHERE Word at(Word word, Index place) {
        return (word >> (place * kBits)) & kMost;
    }
    /// Turns top bits into masks of their counts.
    static TESSERA_ANYWHERE Word spread(Word tops) { return tops - (tops >> (kBits - 1)); }
    /// The top bits of the counts that are above a bound.
    static TESSERA_ANYWHERE Word above(Word word, Word bound) {
        return (word + (kMost - bound) * kOnes) & kTops;
    }
    static TESSERA_ANYWHERE Word least(Word one, Word other) {
        return blend(one, other, spread(((one | kTops) - other) & kTops));
    }
    static TESSERA_ANYWHERE Word divided(Word word, Word divisor) {
        Word quotients = 0;
        for (int place = 0; place < kCounts; ++place) {
            quotients |= at(word, place) / divisor << (place * kBits);
        }
        return quotients;
    }
};

using Narrow = Packed<8>;
using Wide = Packed<64>;

} // namespace tessera::membrane
