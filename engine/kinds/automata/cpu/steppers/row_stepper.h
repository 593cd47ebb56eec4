#pragma once

#include "kinds/automata/cpu/host_kernel.h"

namespace tessera {

/// Whether a grid is so low and wide that kernels/cpu_rows.cpp beats tiles and patches.
bool suitsRowKernel(const Region& extent);

/// Makes one generation. If `wrapsRows`, the last row and the first are neighbours, and the margins
/// above and below are not read.
void stepRows(cpu_pass::RowKernel* kernel, const Execution& execution, const HostPass& pass,
              bool wrapsRows);

} // namespace tessera
