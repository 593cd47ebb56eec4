#pragma once

#include "study/benchmark.h"

namespace tessera {

/// Gives a limit to each trial that ran on one device, if the model can tell what it demands. That
/// is the lower of two: the device's peak rate of arithmetic, shared among the operations of a cell
/// update, and its rate of copying, shared among the bytes of a pass.
void measureLimits(const Model& model, std::span<Trial> trials);

} // namespace tessera
