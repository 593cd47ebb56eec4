#pragma once

#include "kinds/arrays/compiler/program.h"

namespace tessera::array {

/// The most cells in the arrays that one call of parallel code has to itself.
inline constexpr Index kMostPrivateCells = 256;

/// Checks that parallel functions do not recurse, and that all items of a group reach each barrier
/// together. It fills in Function::collective. Throws SourceError.
void checkParallelRules(Program& program);

} // namespace tessera::array
