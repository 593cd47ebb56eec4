#pragma once

#include "kinds/stencils/ready/formula_inputs.h"

namespace tessera::ready {

/// The step block for a formula's OpenCL C and the Euler step that follows it. Throws InputError,
/// naming the line and the construct.
std::string translateFormula(std::string_view formula, const FormulaSettings& settings,
                             ModelDraft& draft);

} // namespace tessera::ready
