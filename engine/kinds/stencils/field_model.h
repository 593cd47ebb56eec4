#pragma once

#include "kinds/stencils/field_schema.h"
#include "model/text_model.h"

namespace tessera {

/// All that it takes to make a model again, in another process or from a file.
struct FieldRecipe {
    /// For messages.
    std::string name;
    std::string text;
    /// Instead of the text's: one for each axis, or one for all. Empty keeps those.
    std::vector<Index> sides;
    /// Instead of the text's, unless it is empty.
    std::string edges;

    bool operator==(const FieldRecipe&) const = default;
};

/// A model whose cells hold numbers, and that a text describes. Its simulations are
/// FieldSimulations.
class FieldModel : public TextModel {
public:
    /// Models that differ only in their settings share one.
    const FieldSchema& schema() const { return *schema_; }
    const FieldRecipe& recipe() const { return recipe_; }
    const FieldSettings& settings() const { return settings_; }

    /// Throws InputError unless every parameter is finite.
    virtual std::shared_ptr<const FieldModel> with(FieldSettings settings) const = 0;
    /// It keeps the size, edges and parameters of the moment, except where the edit changes them.
    /// Throws InputError, and SourceError where it can say where.
    virtual std::shared_ptr<const FieldModel> edited(const std::string& text) const = 0;
    /// Its text, with the values that its parameters have now.
    virtual std::string textWithSettings() const = 0;
    /// The code that is generated for a backend.
    virtual std::string kernelText(Backend backend) const = 0;

    std::string name() const final {
        return schema_->title.empty() ? recipe_.name : schema_->title;
    }
    std::string definition() const final { return recipe_.text; }
    std::string about() const final { return schema_->about; }
    std::vector<Index> sides() const final { return schema_->sides(); }
    FieldView firstView() const final { return schema_->view; }
    Region frameOf(const FieldView& view) const final;
    const FieldModel* fields() const final { return this; }

protected:
    FieldModel(std::shared_ptr<const FieldSchema> schema, FieldRecipe recipe,
               FieldSettings settings);

private:
    std::shared_ptr<const FieldSchema> schema_;
    FieldRecipe recipe_;
    FieldSettings settings_;
};

} // namespace tessera
