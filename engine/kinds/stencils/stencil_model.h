#pragma once

#include "kinds/stencils/compiler/program.h"
#include "kinds/stencils/field_model.h"

namespace tessera::stencil {

/// A program with its settings.
class StencilModel final : public FieldModel {
public:
    /// With the text's own settings. Throws InputError.
    static std::shared_ptr<const StencilModel> of(FieldRecipe recipe);

    /// The same, for a text from a snapshot. See `withDiscardsMadePlain`.
    static std::shared_ptr<const StencilModel> ofSaved(FieldRecipe recipe);

    StencilModel(std::shared_ptr<const Program> program, FieldRecipe recipe,
                 FieldSettings settings);

    const std::shared_ptr<const Program>& program() const { return program_; }

    Index radius() const override;
    std::unique_ptr<Simulation> instantiate(const Execution& execution) const override;
    std::shared_ptr<const FieldModel> with(FieldSettings settings) const override;
    std::shared_ptr<const FieldModel> edited(const std::string& text) const override;
    std::string textWithSettings() const override;
    std::string kernelText(Backend backend) const override;

private:
    std::shared_ptr<const Program> program_;
};

} // namespace tessera::stencil
