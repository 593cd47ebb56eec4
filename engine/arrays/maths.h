#pragma once

// The stencils' functions of doubles, which give the same bits on every backend.

#include "arrays/program.h"

namespace tessera::array {

inline constexpr std::array kMathsNames{"cos", "cosh", "exp", "log", "log10",
                                        "sin", "sinh", "tan", "tanh"};

/// A parallel function of one Real, by one of those names.
Function mathsFunction(std::string_view name);
double mathsValue(std::string_view name, double argument);

} // namespace tessera::array
