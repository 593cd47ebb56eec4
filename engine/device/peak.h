#pragma once

#include "device/execution.h"

namespace tessera {

// What a device can do at best, measured with loops that do nothing else. Each takes some
// hundredths of a second. The executions must be resolved.

enum class Arithmetic {
    /// A gate, on one bit.
    Logic,
    /// An addition or a multiplication. They are never fused, as that would change results.
    Single,
    Double
};

/// Operations a second.
double peakOperations(const Execution& execution, Arithmetic arithmetic);

/// Bytes read and written a second, while copying within this much memory.
double peakCopying(const Execution& execution, double bytes);

} // namespace tessera
