// Advances scattered tiles of a two-state rule by up to 32 generations.
//
// A warp takes one tile. With its halo that is 256x256 cells, of which each lane keeps eight rows
// in registers. Lanes trade their outer rows by shuffle, so there is no shared memory and no
// barrier. What is wrong at the edge spreads by a cell a generation, and so never leaves the halo.

#include "kinds/automata/kernels/cuda_gate.h"
#include "kinds/automata/kernels/cuda_sparse.h"

namespace tessera::cuda_sparse {
namespace {

using cuda_pass::gate;
using cuda_pass::Word;

#include "rule.h"

static_assert(kStatePlanes == 1);

constexpr unsigned kEveryLane = 0xFFFFFFFF;
constexpr int kLanes = 32;
constexpr int kOwnWords = kSide / 32;
constexpr int kWords = kOwnWords + 2;
constexpr int kRows = (kSide + 2 * kHalo) / kLanes;
constexpr int kHaloLanes = kHalo / kRows;
static_assert(kWords == 8 && kRows == 8);

using Row = Word[kWords];

/// Exchanges some bits of one word with those `kShift` places higher in another.
template <int kShift> TESSERA_INLINE void swapBits(Word& higher, Word& lower, Word mask) {
    const Word differing = ((higher >> kShift) ^ lower) & mask;
    lower ^= differing;
    higher ^= differing << kShift;
}

/// Within each byte's place, transposes the 8x8 bits that the words have there.
TESSERA_INLINE void transposeBits(Row& row) {
#pragma unroll
    for (int word = 0; word < kWords; word += 2) {
        swapBits<1>(row[word], row[word + 1], 0x55555555);
    }
#pragma unroll
    for (int pair = 0; pair < 4; ++pair) {
        swapBits<2>(row[pair + pair / 2 * 2], row[pair + pair / 2 * 2 + 2], 0x33333333);
    }
#pragma unroll
    for (int pair = 0; pair < 4; ++pair) {
        swapBits<4>(row[pair], row[pair + 4], 0x0F0F0F0F);
    }
}

/// The byte at one place of each of four words.
TESSERA_INLINE Word bytesAt(int place, Word first, Word second, Word third, Word fourth) {
    const unsigned choice = 0x40U + 0x11U * place;
    return __byte_perm(__byte_perm(first, second, choice), __byte_perm(third, fourth, choice),
                       0x5410);
}

/// Puts cell x in word x mod 8, so that a cell's neighbours are the same bit of the next words.
TESSERA_INLINE void interleave(Row& row, const Row& plain) {
#pragma unroll
    for (int word = 0; word < kWords; ++word) {
        const Word* from = plain + word / 4;
        row[word] = bytesAt(word % 4, from[0], from[2], from[4], from[6]);
    }
    transposeBits(row);
}

/// Spoils the row.
TESSERA_INLINE void deinterleave(Row& plain, Row& row) {
    transposeBits(row);
#pragma unroll
    for (int word = 0; word < kWords; ++word) {
        const Word* from = word % 2 == 0 ? row : row + 4;
        plain[word] = bytesAt(word / 2, from[0], from[1], from[2], from[3]);
    }
}

template <int kPhase> TESSERA_INLINE void stepOnce(Row (&cells)[kRows]) {
    Row old[kRows + 2];
#pragma unroll
    for (int word = 0; word < kWords; ++word) {
        old[0][word] = __shfl_up_sync(kEveryLane, cells[kRows - 1][word], 1);
        old[kRows + 1][word] = __shfl_down_sync(kEveryLane, cells[0][word], 1);
#pragma unroll
        for (int y = 0; y < kRows; ++y) {
            old[y + 1][word] = cells[y][word];
        }
    }
#pragma unroll
    for (int word = 0; word < kWords; ++word) {
        const auto summaryOf = [word](const Row& row) {
            const Cell own{{row[word]}};
            const Cell west{{word > 0 ? row[word - 1] : row[kWords - 1] << 1U}};
            const Cell east{{word < kWords - 1 ? row[word + 1] : row[0] >> 1U}};
            return Logic<kPhase>::summarise(own, expose(west), expose(own), expose(east));
        };
        auto above = summaryOf(old[0]);
        auto middle = summaryOf(old[1]);
#pragma unroll
        for (int y = 0; y < kRows; ++y) {
            const auto below = summaryOf(old[y + 2]);
            cells[y][word] = Logic<kPhase>::nextState(above, middle, below).planes[0];
            above = middle;
            middle = below;
        }
    }
}

/// The zones of some cells of a lane's rows, given the union of those rows.
TESSERA_INLINE unsigned zonesOf(const Word (&columns)[kOwnWords], int lane) {
    Word any = 0;
#pragma unroll
    for (const Word word : columns) {
        any |= word;
    }
    const unsigned across = (columns[0] != 0 ? 1U : 0U) | (any != 0 ? 2U : 0U) |
                            (columns[kOwnWords - 1] != 0 ? 4U : 0U);
    unsigned zones = (lane < 2 * kHaloLanes ? across : 0) | across << 3U |
                     (lane >= kLanes - 2 * kHaloLanes ? across << 6U : 0);
    for (int distance = 1; distance < kLanes; distance *= 2) {
        zones |= __shfl_xor_sync(kEveryLane, zones, distance);
    }
    return zones;
}

} // namespace

extern "C" __global__ void __launch_bounds__(kBlockWarps* kLanes) stepTiles(const Pass pass) {
    const unsigned long long tile = blockIdx.x * kBlockWarps + threadIdx.x / kLanes;
    if (tile >= pass.tiles) {
        return;
    }
    const int lane = int(threadIdx.x % kLanes);
    const int down = lane * kRows + kSide - kHalo;
    const unsigned* slots = pass.blocks + 9 * tile + 3ULL * (down / kSide);
    const auto offsetIn = [&](int column) {
        return (1ULL * slots[column] * kSide + down % kSide) * kOwnWords;
    };
    const Word* west = pass.source + offsetIn(0) + kOwnWords - 1;
    const Word* own = pass.source + offsetIn(1);
    const Word* east = pass.source + offsetIn(2);

    Row cells[kRows];
#pragma unroll
    for (long long y = 0; y < kRows; ++y) {
        const auto* pairs = reinterpret_cast<const uint2*>(own + y * kOwnWords);
        const uint2 middle[]{pairs[0], pairs[1], pairs[2]};
        interleave(cells[y], {west[y * kOwnWords], middle[0].x, middle[0].y, middle[1].x,
                              middle[1].y, middle[2].x, middle[2].y, east[y * kOwnWords]});
    }

#pragma unroll 1
    for (int generation = pass.phase; generation < pass.phase + pass.depth; ++generation) {
        if (kPhases > 1 && generation % 2 != 0) {
            stepOnce<kPhases - 1>(cells);
            continue;
        }
        stepOnce<0>(cells);
    }

    Word live[kOwnWords]{};
    Word changed[kOwnWords]{};
    if (down / kSide == 1) {
        auto* stored = reinterpret_cast<uint2*>(pass.target + offsetIn(1));
#pragma unroll
        for (Row& row : cells) {
            Row plain;
            deinterleave(plain, row);
#pragma unroll
            for (int word = 0; word < kOwnWords; word += 2, ++stored) {
                const uint2 before = *stored;
                *stored = {plain[word + 1], plain[word + 2]};
                live[word] |= plain[word + 1];
                live[word + 1] |= plain[word + 2];
                changed[word] |= plain[word + 1] ^ before.x;
                changed[word + 1] |= plain[word + 2] ^ before.y;
            }
        }
    }
    const uint2 news{zonesOf(live, lane), zonesOf(changed, lane)};
    if (lane == 0) {
        reinterpret_cast<uint2*>(pass.news)[tile] = news;
    }
}

} // namespace tessera::cuda_sparse
