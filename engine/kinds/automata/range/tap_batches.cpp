#include "kinds/automata/range/tap_batches.h"

#include <map>

namespace tessera {
namespace {

using range_device::kBatchTaps;
using range_device::Tap;
using range_device::TapBatch;

/// Returns the bias.
int addBatches(const RangeRule& rule, bool slides, std::vector<TapBatch>& batches) {
    // By a weight's bit and whether it is negative, the highest bit first.
    std::map<std::pair<int, bool>, std::vector<Tap>, std::greater<>> taps;
    for (int dy = -rule.radius - 1; dy <= rule.radius; ++dy) {
        for (int dx = -rule.radius; dx <= rule.radius; ++dx) {
            const int weight = rule.weightAt(dx, dy) - (slides ? rule.weightAt(dx, dy + 1) : 0);
            for (auto bits = static_cast<unsigned>(std::abs(weight)); bits != 0; bits &= bits - 1) {
                taps[{std::countr_zero(bits), weight < 0}].push_back({dx, dy});
            }
        }
    }
    // The last batch must be of bit 0.
    taps[{0, false}].resize(std::max<std::size_t>(1, taps[{0, false}].size()));
    unsigned bias = 0;
    int lastBit = taps.begin()->first.first;
    for (const auto& [kind, cells] : taps) {
        const auto [bit, isNegative] = kind;
        for (std::size_t at = 0; at < cells.size(); ++at) {
            if (at % kBatchTaps == 0) {
                batches.push_back({.inversion = isNegative ? ~0U : 0,
                                   .doublings = std::exchange(lastBit, bit) - bit});
                bias -= isNegative ? unsigned{kBatchTaps} << bit : 0;
            }
            batches.back().taps[at % kBatchTaps] = cells[at];
        }
    }
    return static_cast<int>(bias);
}

} // namespace

TapBatches::TapBatches(const RangeRule& rule) {
    for (const int weight : rule.weights) {
        highest += std::abs(weight);
        sum.offset += std::max(0, -weight);
    }
    sum.bits = highest < 1 << range_device::kFewCountBits ? range_device::kFewCountBits : 32;
    sum.bias = addBatches(rule, false, batches);
    std::vector<TapBatch> edges;
    // A patch that slides must start from above its top.
    if (const int bias = addBatches(rule, true, edges); 2 * edges.size() < batches.size()) {
        batches = std::move(edges);
        sum.bias = bias;
        sum.slides = true;
    }
}

std::vector<CountRange> TapBatches::rangesOf(const CountSet& counts) const {
    std::vector<CountRange> ranges;
    for (const auto [low, high] : counts.ranges()) {
        ranges.push_back({std::max(low, -sum.offset), std::min(high, highest - sum.offset)});
    }
    return CountSet(ranges).shifted(sum.offset).ranges();
}

} // namespace tessera
