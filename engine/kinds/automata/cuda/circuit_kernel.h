#pragma once

#include "kinds/automata/cuda/device_kernel.h"
#include "kinds/automata/rules/rule.h"

namespace tessera {

/// The rule's build of kernels/cuda_pass.cu, for passes with this value of `clip`. Null if the rule
/// has no circuit.
std::unique_ptr<DeviceKernel> makeDeviceCircuitKernel(const Rule& rule, bool clip);

} // namespace tessera
