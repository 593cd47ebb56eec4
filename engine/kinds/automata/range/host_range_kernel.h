#pragma once

#include "device/execution.h"
#include "kinds/automata/cpu/host_kernel.h"
#include "kinds/automata/rules/range_rule.h"

#include <memory>

namespace tessera {

std::unique_ptr<HostKernel> makeHostRangeKernel(const RangeRule& rule,
                                                InstructionSet instructionSet);

} // namespace tessera
