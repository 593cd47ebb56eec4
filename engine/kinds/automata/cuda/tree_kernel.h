#pragma once

#include "kinds/automata/cuda/device_kernel.h"
#include "kinds/automata/rules/tree_rule.h"

namespace tessera {

std::unique_ptr<DeviceKernel> makeDeviceTreeKernel(const TreeRule& rule);

} // namespace tessera
