#pragma once

// How types, constants and operations are written in a kernel's C++.

#include "kinds/arrays/compiler/expression.h"

namespace tessera::array {

const char* cTypeOf(Type type);
std::string constantText(const Expr& constant);
/// With {0}, {1} and {2} for the operands. For a work item's numbers, {0} is the dimension, and for
/// a check, {2} is its place.
const char* patternOf(Op op, Type operandType);

} // namespace tessera::array
