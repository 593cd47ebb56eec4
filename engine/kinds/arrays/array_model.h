#pragma once

#include "kinds/arrays/modelica/lowering.h"
#include "model/text_model.h"

namespace tessera {
namespace array {

/// An array in host memory, outside any program.
struct Table {
    Type type = Type::Real;
    std::vector<Index> shape;
    std::vector<Cell> cells;
};

/// All that it takes to make a model again.
struct Recipe {
    /// For messages.
    std::string name;
    std::string text;
    /// The function to run. Empty for the last that no other calls.
    std::string call;
    /// Of its scalar inputs, and of constants.
    Settings settings;
    /// Of its other inputs.
    std::map<std::string, std::shared_ptr<const Table>> starts;
};

/// An array that can be shown and saved, while its function runs.
struct Shown {
    /// After its function's and a dot, unless that is the one that is called.
    std::string name;
    Index function;
    Index variable;
    Index rank;
    bool isOutput;
};

} // namespace array

/// One function of a ParModelica program, with its inputs. Its simulations are ArraySimulations.
class ArrayModel final : public TextModel {
public:
    /// Throws InputError. An input that has no value is missed only by the first step.
    explicit ArrayModel(array::Recipe recipe);

    /// Its `call` is the function's whole name.
    const array::Recipe& recipe() const { return recipe_; }
    const std::shared_ptr<const array::Program>& program() const { return program_; }
    const array::Signature& signature() const { return signature_; }
    /// What a scalar input was given, or takes from the size of an array that was.
    std::optional<array::Cell> valueOf(const array::Signature::Input& input) const;
    /// Whether BLAS has a part in it, so that backends may round differently.
    bool hasProducts() const;
    /// With another text, and those of the inputs that still suit it.
    std::shared_ptr<const ArrayModel> edited(std::string text, std::string call) const;
    /// The same, but it goes on past a division by zero and its kin. See Program::avoidableChecks.
    std::shared_ptr<const ArrayModel> unchecked() const;
    /// Its kernels as C++, with every check in place.
    std::string kernelText() const;

    /// A FieldView's layer is one of these. The outputs come first.
    const std::vector<array::Shown>& shown() const { return shown_; }
    /// Throws InputError.
    Index layerNamed(const std::string& name) const;

    std::string name() const override { return signature_.name; }
    std::string definition() const override { return recipe_.text; }
    std::string about() const override;
    /// Its input n, if that was set.
    std::vector<Index> sides() const override;
    std::optional<std::string_view> workUnit() const override { return "items"; }
    Region frameOf(const FieldView& view) const override;
    std::unique_ptr<Simulation> instantiate(const Execution& execution) const override;
    const ArrayModel* arrays() const override { return this; }

private:
    void applySettings();
    void checkStarts() const;
    void listShown();

    array::Recipe recipe_;
    std::shared_ptr<const array::Program> program_;
    array::Signature signature_;
    std::vector<array::Shown> shown_;
};

} // namespace tessera
