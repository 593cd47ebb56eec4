// Advances eight tiles of a two-state rule by up to kMaxDepth generations, in scratch memory that
// stays in cache.
//
// The tiles' bits are transposed into eight planes: bit t of byte m in plane p is the cell in
// column 8m + p of tile t. A cell's horizontal neighbours are then the same bit of the planes on
// either side, so a generation takes the rule's gates and no shifts at all.
//
// Rows go through all the generations a chunk at a time, each generation one row behind the one
// before, so the rows being worked on fit in the first-level cache.

#include "kinds/automata/kernels/cpu_word.h"

namespace tessera::cpu_pass {
namespace {

constexpr int kPlanes = 8;
constexpr Index kPlaneBytes = kPlaneLines * kLineBytes;
constexpr Index kChunkRows = 24;
/// Rows are stepped this many at a time. Any extra ones at the top are junk that nothing reads.
constexpr Index kUnrolledRows = 12;
static_assert(kPlaneLines >= kUnrolledRows + kMaxTileRows + 2 * kMaxDepth);
/// If a rule is the same upside down, flipping every other row gives two rows the same pair as
/// their `middle` and `below`, so the compiler shares the gates that treat those two alike.
/// AVX-512's circuits gain nothing by it, and need more registers copied.
constexpr bool kFlipOddRows = kSameUpsideDown && kWordBytes < 64;
constexpr int kToLevel2 = 2;
constexpr Lane kEveryByte = 0x0101010101010101;

constexpr Index least(Index a, Index b) {
    return a < b ? a : b;
}

constexpr Index greatest(Index a, Index b) {
    return a > b ? a : b;
}

/// A constant size makes the usual case a few moves rather than a call.
TESSERA_INLINE void copyBytes(Byte* to, const Byte* from, Index bytes) {
    if (bytes == kTileBytes) {
        __builtin_memcpy(to, from, kTileBytes);
    } else {
        __builtin_memcpy(to, from, Lane(bytes));
    }
}

/// A line of a tile usually straddles two of the cache's.
TESSERA_INLINE void prefetchLine(const Byte* line) {
    __builtin_prefetch(line, 0, kToLevel2);
    __builtin_prefetch(line + kLineBytes - 1, 0, kToLevel2);
}

/// Exchanges the bits of `high` under the mask with the bits of `low` that lie `distance` higher.
TESSERA_INLINE void swapBits(Word& low, Word& high, int distance, Lane mask) {
    const Word differing = ((low >> distance) ^ high) & mask;
    high ^= differing;
    low ^= differing << distance;
}

/// In each byte, bit t of word p changes place with bit p of word t.
TESSERA_INLINE void transpose(Word (&words)[kPlanes]) {
#pragma GCC unroll 3
    for (int distance = 4; distance > 0; distance /= 2) {
        const Lane mask = kEveryByte * (0xFFU / ((1U << distance) + 1));
#pragma GCC unroll 8
        for (int plane = 0; plane < kPlanes; ++plane) {
            if ((plane & distance) == 0) {
                swapBits(words[plane], words[plane + distance], distance, mask);
            }
        }
    }
}

/// Transposes eight lines into eight others.
TESSERA_INLINE void transposeLines(const Byte* const (&from)[kPlanes], Byte* to, Index toStride) {
    for (Index byte = 0; byte < kLineBytes; byte += kWordBytes) {
        Word words[kPlanes];
#pragma GCC unroll 8
        for (int plane = 0; plane < kPlanes; ++plane) {
            words[plane] = load(from[plane] + byte);
        }
        transpose(words);
#pragma GCC unroll 8
        for (int plane = 0; plane < kPlanes; ++plane) {
            store(to + plane * toStride + byte, words[plane]);
        }
    }
}

/// Which cells lie on the grid, in the planes' layout.
struct GridMask {
    alignas(kLineBytes) Byte columns[kPlanes][kLineBytes];
    Lane rows[kPlaneLines];
};

/// Rows are numbered from the top of the halo: a tile's own begin at `depth`.
class BatchStepper {
public:
    explicit BatchStepper(const Batch& batch)
        : batch_(batch), rows_(batch.tiles[0].rows + 2 * batch.depth) {}

    template <bool kClip> void run() {
        if (kClip) {
            makeMask();
        }
        const Index depth = batch_.depth;
        // The first chunk is the short one, so that rounding up never overwrites a needed row.
        for (Index end = (rows_ - 1) % kChunkRows + 1; end <= rows_; end += kChunkRows) {
            const Index begin = greatest(end - kChunkRows, 0);
            loadRows(begin, end);
            for (Index generation = 1; generation <= depth; ++generation) {
                // NOLINTNEXTLINE(bugprone-branch-clone): with one phase they are the same.
                if ((batch_.phase + generation - 1) % kPhases == 0) {
                    stepChunk<Logic<0>, kClip>(generation, begin, end);
                } else {
                    stepChunk<Logic<kPhases - 1>, kClip>(generation, begin, end);
                }
            }
            storeRows(greatest(begin - depth, depth), end - depth);
        }
    }

private:
    Byte* line(Index generation, Index plane, Index row) const {
        return batch_.scratch + (generation % 2 * kPlanes + plane) * kPlaneBytes +
               (1 + kUnrolledRows + row) * kLineBytes;
    }

    /// A short tile repeats its last line, whose results it never stores.
    const Byte* sourceLine(const Tile& tile, Index row) const {
        return tile.source - kHaloBytes +
               least(row - batch_.depth, tile.rows + batch_.depth - 1) * batch_.pitch;
    }

    void makeMask() {
        Byte lines[kBatchTiles][kLineBytes];
        const Byte* from[kPlanes];
        __builtin_memset(mask_.rows, 0, sizeof mask_.rows);
        for (int index = 0; index < kBatchTiles; ++index) {
            const Tile& tile = batch_.tiles[index];
            for (Index byte = 0; byte < kLineBytes; ++byte) {
                const auto cellsBefore = [&](Index x) {
                    return (1U << least(greatest(x - 8 * (byte - kHaloBytes), 0), 8)) - 1;
                };
                lines[index][byte] =
                    Byte(cellsBefore(tile.gridRight) & ~cellsBefore(tile.gridLeft));
            }
            from[index] = lines[index];
            const Index end = least(tile.gridBottom + batch_.depth, rows_);
            for (Index row = greatest(tile.gridTop + batch_.depth, 0); row < end; ++row) {
                mask_.rows[kUnrolledRows + row] |= kEveryByte << index;
            }
        }
        transposeLines(from, mask_.columns[0], kLineBytes);
    }

    /// Fetches a little of what the next load and store will touch, so that a chunk's generations
    /// cover it all. Rows are far apart in a large grid, so the hardware does not see them coming.
    TESSERA_INLINE void prefetch(const Tile& tile, Index chunkEnd, Index generation) const {
        const Index depth = batch_.depth;
        for (Index row = generation - 1; row < kChunkRows; row += depth) {
            // Stray prefetches are not free: without these checks a pass is some 5% slower.
            const Index loaded = chunkEnd + row - depth;
            if (loaded < tile.rows + depth) {
                prefetchLine(tile.source + loaded * batch_.pitch - kHaloBytes);
            }
            const Index stored = loaded - kChunkRows - depth;
            if (stored >= 0 && stored < tile.rows) {
                prefetchLine(tile.target + stored * batch_.pitch);
            }
        }
    }

    void loadRows(Index begin, Index end) const {
        for (Index row = begin; row < end; ++row) {
            const Byte* from[kPlanes];
#pragma GCC unroll 8
            for (int index = 0; index < kBatchTiles; ++index) {
                from[index] = sourceLine(batch_.tiles[index], row);
            }
            transposeLines(from, line(0, 0, row), kPlaneBytes);
        }
    }

    /// Each generation runs one row behind the one before, and starts one row further into the
    /// halo.
    template <class Rule, bool kClip>
    __attribute__((noinline)) void stepChunk(Index generation, Index chunkBegin,
                                             Index chunkEnd) const {
        const Index wanted = chunkEnd - greatest(chunkBegin, 2 * generation);
        const Index rows = (wanted + kUnrolledRows - 1) / kUnrolledRows * kUnrolledRows;
        const Index begin = chunkEnd - generation - rows;
        for (Index plane = 0; plane < kPlanes && wanted > 0; ++plane) {
            prefetch(batch_.tiles[plane], chunkEnd, generation);
            // Past the first and last planes, the neighbours are in the next byte of the other.
            const Byte* centre = line(generation - 1, plane, begin - 1);
            const Byte* west = plane > 0 ? centre - kPlaneBytes : centre + 7 * kPlaneBytes - 1;
            const Byte* east = plane < 7 ? centre + kPlaneBytes : centre - 7 * kPlaneBytes + 1;
            for (Index byte = 0; byte < kLineBytes; byte += kWordBytes) {
                stepColumn<Rule, kClip>(
                    west + byte, centre + byte, east + byte, line(generation, plane, begin) + byte,
                    rows, mask_.columns[plane] + byte, mask_.rows + kUnrolledRows + begin);
            }
        }
    }

    /// The innermost loop. The inputs start one row above the output.
    template <class Rule, bool kClip>
    static TESSERA_INLINE void stepColumn(const Byte* west, const Byte* centre, const Byte* east,
                                          Byte* output, Index rows, const Byte* columnMask,
                                          const Lane* rowMasks) {
        const auto summariseRow = [&](Index row) {
            const Index at = row * kLineBytes;
            const Word own = load(centre + at);
            return Rule::summarise({{own}}, {{load(west + at)}}, {{own}}, {{load(east + at)}});
        };
        const Word columns = kClip ? load(columnMask) : Word{};
        auto above = summariseRow(0);
        auto middle = summariseRow(1);
        for (Index first = 0; first < rows; first += kUnrolledRows) {
            // Unrolled, the rows change roles without moving between registers.
#pragma GCC unroll 32
            for (Index offset = 0; offset < kUnrolledRows; ++offset) {
                const Index row = first + offset;
                const auto below = summariseRow(row + 2);
                const bool flip = kFlipOddRows && offset % 2 == 1;
                // NOLINTNEXTLINE(readability-suspicious-call-argument)
                const Word next = (flip ? Rule::nextState(below, middle, above)
                                        : Rule::nextState(above, middle, below))
                                      .planes[0];
                store(output + row * kLineBytes, kClip ? next & columns & rowMasks[row] : next);
                above = middle;
                middle = below;
            }
        }
    }

    void storeRows(Index begin, Index end) const {
        for (Index row = begin; row < end; ++row) {
            const Byte* from[kPlanes];
#pragma GCC unroll 8
            for (int plane = 0; plane < kPlanes; ++plane) {
                from[plane] = line(batch_.depth, plane, row);
            }
            alignas(kLineBytes) Byte lines[kBatchTiles][kLineBytes];
            transposeLines(from, lines[0], kLineBytes);
            const Index y = row - batch_.depth;
            const Index offset = y * batch_.pitch;
#pragma GCC unroll 8
            for (int index = 0; index < kBatchTiles; ++index) {
                if (const Tile& tile = batch_.tiles[index]; y < tile.rows) {
                    copyBytes(tile.target + offset, lines[index] + kHaloBytes, tile.bytes);
                }
            }
        }
    }

    const Batch& batch_;
    Index rows_;
    GridMask mask_;
};

} // namespace

extern "C" void TESSERA_PASS_NAME(const Batch* batch) {
    BatchStepper stepper(*batch);
    if (batch->clip) {
        stepper.run<true>();
    } else {
        stepper.run<false>();
    }
}

} // namespace tessera::cpu_pass
