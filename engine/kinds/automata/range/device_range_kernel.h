#pragma once

#include "kinds/automata/cuda/device_kernel.h"
#include "kinds/automata/rules/range_rule.h"

namespace tessera {

std::unique_ptr<DeviceKernel> makeDeviceRangeKernel(const RangeRule& rule);

} // namespace tessera
