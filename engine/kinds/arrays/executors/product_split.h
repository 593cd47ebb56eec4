#pragma once

#include "base/region.h"

#include <cmath>

namespace tessera::array {

/// How many of a product's rows the CPU takes beside a GPU, tuned after each product.
class ProductSplit {
public:
    /// Starts from each device's rows a second on a small first product. The CPU's share starts
    /// low, as a large product favours the GPU far more.
    ProductSplit(double gpuRate, double cpuRate) : share_(balanced(gpuRate, cpuRate) / 8) {}

    Index cpuRows(Index rows) const {
        return static_cast<Index>(share_ * static_cast<double>(rows));
    }

    /// Tunes the share after a product in which both devices had rows.
    void note(Index gpuRows, double gpuSeconds, Index cpuRows, double cpuSeconds) {
        const double wanted = balanced(static_cast<double>(gpuRows) / gpuSeconds,
                                       static_cast<double>(cpuRows) / cpuSeconds);
        // A late CPU holds up the far faster GPU, so its share falls at once and rises slowly.
        share_ = std::min(wanted, (share_ + wanted) / 2);
    }

private:
    /// The CPU is to finish a little early.
    static double balanced(double gpuRate, double cpuRate) {
        constexpr double kMargin = 0.85;
        return kMargin * cpuRate / (gpuRate + kMargin * cpuRate);
    }

    double share_;
};

} // namespace tessera::array
