// One generation of a range rule with any neighbourhood.
//
// A thread walks down a word of cells, and keeps their counts bit-sliced: a register for each
// binary digit. So each cell of the neighbourhood, or of its top and bottom edges, costs a few
// gates for all 32.

#include "kinds/automata/range/kernels/device_patch.h"

namespace tessera::range_device {
namespace {

/// A number for each of a word's cells. It wraps round.
template <int kBits> struct Counts {
    unsigned digits[kBits] = {};

    __device__ static Counts allOf(int number) {
        Counts counts;
#pragma unroll
        for (int bit = 0; bit < kBits; ++bit) {
            counts.digits[bit] = -((static_cast<unsigned>(number) >> bit) & 1U);
        }
        return counts;
    }

    __device__ void operator+=(const Counts& other) {
        unsigned carry = 0;
#pragma unroll
        for (int bit = 0; bit < kBits; ++bit) {
            digits[bit] = addBits(digits[bit], other.digits[bit], carry, carry);
        }
    }

    __device__ void redouble() {
#pragma unroll
        for (int bit = kBits - 1; bit >= 0; --bit) {
            digits[bit] = bit > 0 ? digits[bit - 1] : 0;
        }
    }

    __device__ unsigned cellsIn(const List<CountRange>& ranges) const {
        unsigned cells = 0;
#pragma unroll 1
        for (const CountRange range : ranges) {
            const Counts low = allOf(range.low);
            const Counts high = allOf(range.high);
            unsigned below = 0;
            unsigned above = 0;
#pragma unroll
            for (int bit = 0; bit < kBits; ++bit) {
                addBits(low.digits[bit], ~digits[bit], below, below);
                addBits(digits[bit], ~high.digits[bit], above, above);
            }
            cells |= ~below & ~above;
        }
        return cells;
    }

    __device__ static unsigned addBits(unsigned a, unsigned b, unsigned c, unsigned& carry) {
        carry = (a & b) | (c & (a | b));
        return a ^ b ^ c;
    }

    __device__ static Counts sumOf(const unsigned (&cells)[kBatchTaps]) {
        unsigned twos[3];
        Counts sum;
        const unsigned first = addBits(cells[0], cells[1], cells[2], twos[0]);
        const unsigned second = addBits(cells[3], cells[4], cells[5], twos[1]);
        sum.digits[0] = addBits(first, second, cells[6], twos[2]);
        sum.digits[1] = addBits(twos[0], twos[1], twos[2], sum.digits[2]);
        return sum;
    }
};

/// Reads the cells in state 1 at any distance from a word's.
class WordReader {
public:
    __device__ WordReader(const Step& step, const Patch& patch, int column, int word)
        : step_(step), own_(patch.sourceColumn(column)->words), word_(word),
          leftmost_(static_cast<int>(max(patch.firstColumn() - column, Index{-8})) * kGroupWords),
          rowWords_(static_cast<int>(patch.offsetOf(1, 0) * kGroupWords)),
          planeWords_(patch.offsetOf(0, 1) * kGroupWords) {}

    /// Rows above those that the patch's first one counts are taken for empty.
    template <bool kMayBeAbove> __device__ unsigned read(int dx, int row) const {
        const bool isAbove = kMayBeAbove && row < -step_.radius;
        const int cell = word_ + dx;
        const int place = (cell >> 7) * kGroupWords + (cell & 3);
        const unsigned* words = own_ + Index{isAbove ? 0 : row} * rowWords_;
        // What lies before the row's first group counts only for cells beside the grid.
        const int first = max(place, leftmost_);
        const int second = max(place + kGroupWords, leftmost_);
        // A branch would keep a batch's loads from overlapping.
        return (isAbove ? 0 : ~0U) & cellsInStateOne(step_.layout.planes, [&](int plane) {
                   return __funnelshift_r(words[plane * planeWords_ + first],
                                          words[plane * planeWords_ + second], cell >> 2);
               });
    }

private:
    const Step& step_;
    const unsigned* own_;
    int word_;
    int leftmost_;
    int rowWords_;
    Index planeWords_;
};

template <int kBits, bool kMayBeAbove>
__device__ Counts<kBits> sumOfTaps(const Step& step, const WordReader& reader, int row) {
    Counts<kBits> sum;
#pragma unroll 1
    for (const TapBatch batch : step.sum.batches) {
        unsigned cells[kBatchTaps];
#pragma unroll
        for (int tap = 0; tap < kBatchTaps; ++tap) {
            cells[tap] = reader.read<kMayBeAbove>(batch.taps[tap].dx, row + batch.taps[tap].dy) ^
                         batch.inversion;
        }
#pragma unroll 1
        for (int doubling = 0; doubling < batch.doublings; ++doubling) {
            sum.redouble();
        }
        sum += Counts<kBits>::sumOf(cells);
    }
    return sum;
}

template <int kBits> __device__ void stepTapPatch(const Step& step, Patch& patch, int lane) {
    const int column = lane / kGroupWords;
    const int word = lane % kGroupWords;
    const unsigned onGrid = patch.onGrid(column, word);
    if (onGrid == 0) {
        return;
    }
    const WordReader reader(step, patch, column, word);
    Counts<kBits> counts = Counts<kBits>::allOf(step.sum.offset);
    for (int row = step.sum.slides ? -2 * step.radius : 0; row < patch.rows(); ++row) {
        Counts<kBits> sum = row > 0 ? sumOfTaps<kBits, false>(step, reader, row)
                                    : sumOfTaps<kBits, true>(step, reader, row);
        sum += Counts<kBits>::allOf(step.sum.bias);
        sum += counts;
        if (step.sum.slides) {
            counts = sum;
        }
        if (row >= 0) {
            patch.update(row, column, word, onGrid, sum.cellsIn(step.birth),
                         sum.cellsIn(step.survival));
        }
    }
}

template <int kBits> __device__ void stepTapPatches(const Step& step) {
    stepQueueInWarps(step, [&](Patch& patch, int lane) { stepTapPatch<kBits>(step, patch, lane); });
}

} // namespace

extern "C" __global__ void __launch_bounds__(kBlockThreads) stepTaps(Step step) {
    step.sum.bits == kFewCountBits ? stepTapPatches<kFewCountBits>(step) : stepTapPatches<32>(step);
}

/// Compiled without the loops over planes, which would keep a batch's loads apart.
extern "C" __global__ void __launch_bounds__(kBlockThreads) stepTwoStateTaps(Step step) {
    step.layout.planes = 1;
    step.sum.bits == kFewCountBits ? stepTapPatches<kFewCountBits>(step) : stepTapPatches<32>(step);
}

} // namespace tessera::range_device
