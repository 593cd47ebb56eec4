#pragma once

#include "kinds/stencils/ready/model_draft.h"

namespace tessera::ready {

struct FormulaSettings {
    /// `Inbuilt` has the 3-, 5- or 7-point Laplacian, for a spacing of 1.
    enum class Accuracy { Inbuilt, Low, Medium, High };

    Accuracy accuracy = Accuracy::Medium;
    bool wraps = true;
};

/// The expression for a name that Ready gives to formulas, such as laplacian_a, b_nw or x_pos.
/// Nothing if it is not one. Throws InputError.
std::optional<std::string> formulaInput(std::string_view name, const FormulaSettings& settings,
                                        ModelDraft& draft);

/// The step block for a formula's OpenCL C and the Euler step that follows it. Throws InputError,
/// naming the line and the construct.
std::string translateFormula(std::string_view formula, const FormulaSettings& settings,
                             ModelDraft& draft);

} // namespace tessera::ready
