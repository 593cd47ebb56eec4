#pragma once

#include "distribute/cuttable_model.h"
#include "kinds/stencils/compiler/program.h"
#include "kinds/stencils/field_simulation.h"
#include "model/studying/tunable.h"

namespace tessera {

const Kind& stencilsKind();

/// All that it takes to make a model again, in another process or from a file.
struct FieldRecipe {
    /// For messages.
    std::string name;
    std::string text;
    /// Sides that override the text's: one for each axis, or one for all. Empty overrides nothing.
    std::vector<Index> sides;
    /// Edges that override the text's, unless this is empty.
    std::string edges;

    bool operator==(const FieldRecipe&) const = default;
};

/// A stencil program with its settings. Its simulations are FieldSimulations.
class StencilModel final : public CuttableModel,
                           public Paintable,
                           public Layered,
                           public SourceCode,
                           public Resizable,
                           public Tunable,
                           public Demanding {
public:
    /// With the text's own settings. Throws InputError.
    static std::shared_ptr<const StencilModel> of(FieldRecipe recipe);
    /// Rebuilds a model, with its settings, from what `keys` gave.
    static std::shared_ptr<const StencilModel> ofKeys(const Keys& keys, std::string name);
    /// Throws InputError unless every parameter is finite.
    StencilModel(std::shared_ptr<const stencil::Program> program, FieldRecipe recipe,
                 FieldSettings settings);

    /// Models that differ only in their settings share one.
    const std::shared_ptr<const stencil::Program>& program() const { return program_; }
    const FieldSchema& schema() const { return *program_; }
    const FieldRecipe& recipe() const { return recipe_; }
    const FieldSettings& settings() const { return settings_; }
    std::shared_ptr<const StencilModel> with(FieldSettings settings) const;
    /// Throws InputError for a parameter that it lacks.
    std::shared_ptr<const StencilModel>
    withParameters(const std::vector<std::pair<std::string, double>>& parameters) const;

    std::string name() const override {
        return schema().title.empty() ? recipe_.name : schema().title;
    }
    std::string about() const override { return schema().about; }
    std::vector<Index> sides() const override { return schema().sides(); }
    FieldView firstView() const override { return schema().view; }
    Region frameOf(const FieldView& view) const override { return boundsOf(schema(), view); }
    bool runsLike(const Model& other) const override;
    void configure(Simulation& simulation) const override {
        simulation.expect<FieldSimulation>().configure(settings_);
    }
    /// Fields go to their namesakes.
    std::string inherit(const Model& before, const Simulation& from, Simulation& to,
                        Inherited what) const override;
    Keys keys() const override;
    std::vector<Format> formats() const override;

    std::unique_ptr<Simulation> distribute(const Sharing& sharing,
                                           const Execution& execution) const override;
    std::unique_ptr<Block> makeBlock(const Cutting& cutting, Message& details, Team& team,
                                     const Execution& execution) const override;
    Region regionShowing(const FieldView& view, const Box& block) const override;

    Edit paint(Shape shape, const Brush& brush, const FieldView& view) const override;
    Brush brushFor(Index layer) const override;

    std::vector<std::string> layerNames() const override;
    FieldView viewFor(const ViewRequest& request) const override;
    FieldView suited(FieldView view) const override { return suitedTo(schema(), view); }

    Language language() const override;
    const std::string& text() const override { return recipe_.text; }
    std::string textWithSettings() const override;
    /// It keeps the size, edges and parameters of the moment, except where the edit changes them.
    std::shared_ptr<const Model> edited(const std::string& text) const override;
    std::string kernelText(Backend backend) const override;

    Demand demandOn(const Execution& resolved) const override;

    std::vector<Knob> knobs() const override;
    std::shared_ptr<const Model> varied(const ParameterValues& values,
                                        std::optional<std::uint64_t> seed) const override;
    bool startDependsOn(const ParameterValues& values) const override;
    std::vector<Index> shapeOfField(std::string_view name) const override;
    std::vector<double> numbersOfField(const Simulation& simulation,
                                       std::string_view name) const override;

    std::vector<Index> sidesToSweep() const override;
    Scenario resized(const std::vector<Index>& sides) const override;
    Scenario reduced(const Scenario& whole, const Execution& fast) const override;

private:
    std::unique_ptr<Simulation> makeOnDevice(const Execution& execution) const override;
    std::shared_ptr<const Model> copy() const override { return with(settings_); }

    std::shared_ptr<const stencil::Program> program_;
    FieldRecipe recipe_;
    FieldSettings settings_;
};

} // namespace tessera
