#pragma once

#include "kinds/automata/cpu/host_kernel.h"
#include "kinds/automata/rules/rule.h"

namespace tessera {

/// The rule's build of kernels/cpu_patches.cpp and, with two states, kernels/cpu_pass.cpp. Null if
/// it has no small circuit.
std::unique_ptr<HostKernel> makeHostCircuitKernel(const Rule& rule, InstructionSet instructionSet);

} // namespace tessera
