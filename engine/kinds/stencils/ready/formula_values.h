#pragma once

#include "kinds/stencils/ready/model_draft.h"

namespace tessera::ready {

/// A value of OpenCL C, as an expression of the stencil language. Ready's vectors hold neighbouring
/// cells, so here they are scalars. The operations on it throw InputError.
struct FormulaValue {
    enum class Kind { Truth, Whole, Real };
    /// How tightly the text holds together, from the loosest.
    enum class Binding { Choice, Or, And, Not, Comparison, Sum, Product, Sign, Atom };

    std::string text;
    Kind kind = Kind::Real;
    Binding binding = Binding::Atom;
    /// Known for literals, and for whole numbers and conditions that are made of them.
    std::optional<double> constant;
};

FormulaValue constantValue(double number, FormulaValue::Kind kind);
FormulaValue literalValue(std::string_view word);
FormulaValue convertedValue(const FormulaValue& value, FormulaValue::Kind kind);

FormulaValue unaryValue(std::string_view symbol, const FormulaValue& operand);
FormulaValue binaryValue(std::string_view symbol, const FormulaValue& left,
                         const FormulaValue& right, ModelDraft& draft);
FormulaValue chosenValue(const FormulaValue& condition, const FormulaValue& yes,
                         const FormulaValue& no);
FormulaValue calledValue(std::string_view function, const std::vector<FormulaValue>& arguments,
                         ModelDraft& draft);

} // namespace tessera::ready
