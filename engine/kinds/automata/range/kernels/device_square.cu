// One generation of a range rule with the square neighbourhood.
//
// A warp walks down a patch and keeps the counts of a row of cells in registers. From one row to
// the next, a cell's square gains a row and loses another. Such a row differs from that of the cell
// on the left only at its two ends, so running sums of the ends give it, whatever the radius.

#include "kinds/automata/range/kernels/device_patch.h"
#include "kinds/automata/rules/range_rule.h"

namespace tessera::range_device {
namespace {

/// A lane's 32 cells of a row, interleaved like a group: cell x is bit x / 4 of byte x mod 4.
using Strip = unsigned;

constexpr int bitInStrip(int cell) {
    return cell % 4 * 8 + cell / 4;
}

/// Reads the strip that starts at any one cell of a row, and so may lie in two groups.
class StripReader {
public:
    __device__ StripReader(const Patch& patch, int x)
        : first_(patch.sourceColumn(floorDiv(x, kGroupCells))),
          second_(patch.sourceColumn(floorDiv(x, kGroupCells) + 1)),
          start_(static_cast<unsigned>(floorMod(x, kGroupCells))) {}

    __device__ Strip read(Index offset) const {
        const Group first = first_[offset];
        const Group second = second_[offset];
        const auto fromStart = [&](unsigned word) {
            return __funnelshift_rc(first.words[word], second.words[word],
                                    (start_ + 3 - word) / kGroupWords);
        };
        // The low byte of each word, beginning with the word that has the first cell.
        return __byte_perm(__byte_perm(fromStart(0), fromStart(1), 0x40),
                           __byte_perm(fromStart(2), fromStart(3), 0x40),
                           0x54105410U >> (start_ % kGroupWords * 4));
    }

private:
    const Group* first_;
    const Group* second_;
    unsigned start_;
};

/// For each of a lane's cells, the ends of one row of its square: the cell just left of that row,
/// and the row's last cell.
struct Ends {
    Strip left;
    Strip right;

    __device__ Ends operator~() const { return {~left, ~right}; }
    __device__ void operator&=(const Ends& other) {
        left &= other.left;
        right &= other.right;
    }
};

/// The sum of a value over this lane and those before it.
__device__ int sumUpTo(int lane, int value) {
#pragma unroll
    for (int distance = 1; distance < kWarpLanes; distance *= 2) {
        const int earlier = __shfl_up_sync(kWholeWarp, value, distance);
        value += lane >= distance ? earlier : 0;
    }
    return value;
}

/// Gathers rows that the squares of a lane's cells gain or lose.
class CountChange {
public:
    /// What a nibble has room for.
    static constexpr int kRowLimit = 7;

    /// `sign` is 1 or -1. The warp's left ends begin with the whole row for the cell just left of
    /// the patch, and `firstRow` marks this lane's part of that.
    __device__ void addRow(Ends ends, int sign, Strip firstRow) {
        beforePatch_ += sign * __popc(ends.left & firstRow);
        acrossLane_ += sign * (__popc(ends.right) - __popc(ends.left));
#pragma unroll
        for (int bit = 0; bit < 4; ++bit) {
            steps_[bit] += sign * (((ends.right >> bit) & kOnes) - ((ends.left >> bit) & kOnes));
        }
    }

    /// The whole warp must call this together.
    __device__ void applyTo(int (&counts)[kLaneCells], int lane) const {
        int change = __shfl_sync(kWholeWarp, sumUpTo(lane, beforePatch_), kWarpLanes - 1) +
                     sumUpTo(lane, acrossLane_) - acrossLane_;
#pragma unroll
        for (int quartet = 0; quartet < kLaneCells / 4; ++quartet) {
            // A byte for each of four neighbouring cells. Dot products make their running sums.
            const auto bytes =
                static_cast<int>((steps_[quartet % 4] >> (quartet / 4 * 4)) & 0x0F0F0F0FU);
#pragma unroll
            for (int byte = 0; byte < 4; ++byte) {
                const int cell = 4 * quartet + byte;
                counts[cell] = __dp4a(bytes, 0x01010101 >> (24 - 8 * byte),
                                      counts[cell] + change - kRowLimit * (cell + 1));
            }
            change = __dp4a(bytes, 0x01010101, change);
        }
    }

private:
    static constexpr unsigned kOnes = 0x11111111;
    static constexpr unsigned kLevel = kRowLimit * kOnes;

    /// This lane's part of the change for the cell just left of the patch.
    int beforePatch_ = 0;
    /// The sum of the steps.
    int acrossLane_ = 0;
    /// How much each cell's change exceeds that of the cell on its left, plus kRowLimit to keep it
    /// positive. A strip's bit n has nibble n / 4 of word n mod 4.
    unsigned steps_[4] = {kLevel, kLevel, kLevel, kLevel};
};

__device__ Strip cellsCounting(const List<CountRange>& ranges, const int (&counts)[kLaneCells]) {
    Strip cells = 0;
#pragma unroll 1
    for (const CountRange range : ranges) {
#pragma unroll
        for (int cell = 0; cell < kLaneCells; ++cell) {
            if (holds(range, counts[cell])) {
                cells += 1U << bitInStrip(cell);
            }
        }
    }
    return cells;
}

/// Four lanes have a group's strips. This transposes their bytes, so that each has a word of it.
__device__ unsigned wordFromStrips(int lane, Strip strip) {
    const unsigned paired = __byte_perm(strip, __shfl_xor_sync(kWholeWarp, strip, 1),
                                        (lane & 1) == 0 ? 0x6240 : 0x3715);
    return __byte_perm(paired, __shfl_xor_sync(kWholeWarp, paired, 2),
                       (lane & 2) == 0 ? 0x5410 : 0x3276);
}

__device__ void stepSquarePatch(const Step& step, Patch& patch, int lane) {
    static_assert(2 * RangeRule::kRadiusLimit + 1 <= kPatchWidth);
    const int radius = step.radius;
    const int x = lane * kLaneCells;
    const StripReader left(patch, x - radius - 1);
    const StripReader right(patch, x + radius);
    const auto endsOf = [&](int row) {
        return cellsInStateOne(step.layout.planes, [&](int plane) {
            const Index offset = patch.offsetOf(row, plane);
            return Ends{left.read(offset), right.read(offset)};
        });
    };
    Strip firstRow = 0;
#pragma unroll
    for (int cell = 0; cell < kLaneCells; ++cell) {
        firstRow |= x + cell <= 2 * radius ? 1U << bitInStrip(cell) : 0;
    }

    int counts[kLaneCells] = {};
    for (int row = -radius; row <= radius;) {
        CountChange change;
        for (const int end = min(row + CountChange::kRowLimit, radius + 1); row < end; ++row) {
            change.addRow(endsOf(row), 1, firstRow);
        }
        change.applyTo(counts, lane);
    }

    const int column = lane / kGroupWords;
    const int word = lane % kGroupWords;
    const unsigned onGrid = patch.onGrid(column, word);
    for (int row = 0; row < patch.rows(); ++row) {
        if (row > 0) {
            CountChange change;
            change.addRow(endsOf(row + radius), 1, firstRow);
            change.addRow(endsOf(row - radius - 1), -1, firstRow);
            change.applyTo(counts, lane);
        }
        const unsigned births = wordFromStrips(lane, cellsCounting(step.birth, counts));
        const unsigned survivals = wordFromStrips(lane, cellsCounting(step.survival, counts));
        patch.update(row, column, word, onGrid, births, survivals);
    }
}

__device__ void stepSquarePatches(const Step& step) {
    stepQueueInWarps(step, [&](Patch& patch, int lane) { stepSquarePatch(step, patch, lane); });
}

} // namespace

extern "C" __global__ void __launch_bounds__(kBlockThreads, 4) stepSquare(Step step) {
    stepSquarePatches(step);
}

/// Compiled without the loops over planes, it leaves registers for a fifth block.
extern "C" __global__ void __launch_bounds__(kBlockThreads, 5) stepTwoStateSquare(Step step) {
    step.layout.planes = 1;
    stepSquarePatches(step);
}

} // namespace tessera::range_device
