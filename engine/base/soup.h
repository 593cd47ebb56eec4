#pragma once

#include "base/cell_words.h"

namespace tessera {

/// Random cells that depend only on the seed and their position.
struct Soup {
    double density = 0.5;
    std::uint64_t seed = 1;
    /// Live cells take the states from 1 to this, in equal shares.
    int highestState = 1;

    /// The live cells. Each draws a 32-bit fraction and lives if that is below the density. All 64
    /// compare at once, a binary digit at a time, until none is tied.
    constexpr CellWord cells(Index word, Index y) const {
        if (density >= 1) {
            return kAllCells;
        }
        std::uint64_t counter = hashPosition(scramble(seed), word, y);
        CellWord alive = 0;
        CellWord tied = kAllCells;
        for (auto digits = static_cast<std::uint32_t>(density * 0x1p32); digits != 0 && tied != 0;
             digits <<= 1U) {
            const CellWord drawn = scramble(counter++);
            if ((digits >> 31U) != 0) {
                alive |= tied & ~drawn;
                tied &= drawn;
            } else {
                tied &= ~drawn;
            }
        }
        return alive;
    }

    /// One bit plane of a word's states. Each live cell draws until it gets a state in range.
    constexpr CellWord cells(Index word, Index y, int plane) const {
        CellWord undecided = cells(word, y);
        if (highestState == 1) {
            return plane == 0 ? undecided : 0;
        }
        std::uint64_t counter = hashPosition(scramble(~seed), word, y);
        CellWord result = 0;
        while (undecided != 0) {
            CellWord wanted = 0;
            CellWord nonZero = 0;
            CellWord tooHigh = 0;
            for (int digit = 0; highestState >> digit != 0; ++digit) {
                const CellWord drawn = scramble(counter++);
                tooHigh = ((highestState >> digit) & 1) != 0 ? tooHigh & drawn : tooHigh | drawn;
                nonZero |= drawn;
                wanted = digit == plane ? drawn : wanted;
            }
            const CellWord decided = undecided & nonZero & ~tooHigh;
            result |= decided & wanted;
            undecided &= ~decided;
        }
        return result;
    }
};

} // namespace tessera
