#pragma once

// The limits of a launch, which are the same on every backend. Past one, these throw InputError.

#include "kinds/arrays/frame.h"

#include <span>

namespace tessera::array {

/// The work items that kernels run on until a program sets its own.
Geometry defaultThreads();
/// With no local sizes, it picks some. A global size of just 0 gives the default.
Geometry threadsOf(std::span<const Index> global, std::span<const Index> local);
/// Each iteration is a group of its own.
Geometry iterationsOf(const Sizes& sizes, Index dimensions);

/// Checks that the variables of one of the kernel's groups fit their memory.
void checkGroupMemory(const Function& kernel, const CallFrame& inputs, const Geometry& geometry);

} // namespace tessera::array
