#pragma once

#include "device/execution.h"
#include "kinds/automata/kernels/cpu_soups.h"
#include "kinds/automata/rules/rule.h"

#include <functional>

namespace tessera::search {

using SoupStepper = std::function<void(const cpu_pass::SoupBatch&)>;

/// Throws InputError unless a census can be taken of the rule.
const BlockTable& tableForCensus(const Rule& rule);

/// `reference` goes a cell at a time. Throws UnavailableError.
SoupStepper soupStepperFor(const Rule& rule, const Execution& resolved);

} // namespace tessera::search
