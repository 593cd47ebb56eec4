#pragma once

#include "kinds/automata/range/kernels/device_step.h"
#include "kinds/automata/rules/range_rule.h"

namespace tessera {

/// A neighbourhood as kernels/device_taps.cu counts it: whole, or by its change from row to row,
/// whichever has fewer cells.
struct TapBatches {
    explicit TapBatches(const RangeRule& rule);

    /// The ranges as the kernel compares them: with the offset, and only as far as counts go.
    std::vector<CountRange> rangesOf(const CountSet& counts) const;

    /// Without the batches, which must first go to the device.
    range_device::TapSum sum{};
    std::vector<range_device::TapBatch> batches;
    /// No count is higher, with the offset.
    int highest = 0;
};

} // namespace tessera
