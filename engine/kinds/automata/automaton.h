#pragma once

#include "distribute/cuttable_model.h"
#include "kinds/automata/cells/grid_simulation.h"
#include "kinds/automata/rules/rule.h"
#include "model/capabilities.h"
#include "model/studying/searchable.h"

namespace tessera {

class Clipping;
class KernelChoice;

const Kind& automataKind();

/// A rule on a grid. Its simulations are GridSimulations.
class Automaton : public CuttableModel,
                  public Paintable,
                  public Resizable,
                  public Identifiable,
                  public Searchable,
                  public Demanding {
public:
    /// Throws InputError if the grid is empty, reaches past kCoordinateLimit or does not suit the
    /// rule.
    Automaton(std::shared_ptr<const Rule> rule, const Grid& grid);

    const std::shared_ptr<const Rule>& rule() const { return rule_; }
    const Grid& grid() const { return grid_; }
    /// How many cells an effect can cross in one step.
    Index radius() const { return rule_->radius(); }
    /// The same rule on another grid. Throws InputError if it cannot run there.
    std::shared_ptr<const Automaton> on(const Grid& grid) const;
    /// With x and y exchanged, in both the rule and the grid, which must not grow.
    std::shared_ptr<const Automaton> transposed() const;
    /// Makes a one-device simulation of exactly a grid's extent, which never grows: a block, say.
    virtual std::unique_ptr<GridSimulation> instantiateFixed(const Grid& grid,
                                                             const Execution& execution) const;
    /// On one device, under the execution's algorithm, or `dense` if it names none.
    std::unique_ptr<GridSimulation> instantiateNamed(const Execution& execution) const;
    /// A simulation of just these cells, on one core, for a few steps beside the real one.
    std::unique_ptr<Simulation> scratchCopyOf(const Clipping& cells,
                                              const BigCount& generation) const;
    KernelChoice& kernels() const { return *kernels_; }
    /// Its live cells take the rule's states in equal shares.
    Soup soup(double density, std::uint64_t seed) const;

    std::string name() const override { return rule_->name; }
    std::vector<Index> sides() const override {
        return {grid_.extent.width(), grid_.extent.height()};
    }
    std::vector<std::string> algorithms() const override;
    std::string obstacleTo(std::string_view algorithm, Backend backend) const override;
    std::vector<StateStyle> states() const override { return rule_->states; }
    Region frameOf(const FieldView& /*view*/) const override { return grid_.bounds(); }
    Region extentOf(const FieldView& /*view*/, const Region& content) const override {
        return wholeOf(grid_, content);
    }
    /// Centres the cells if they would not fit otherwise.
    std::string inherit(const Model& before, const Simulation& from, Simulation& to,
                        Inherited what) const override;
    Keys keys() const override;
    Keys keysOfState(const Simulation& simulation) const override;
    std::vector<Format> formats() const override;

    std::unique_ptr<Simulation> distribute(const Sharing& sharing,
                                           const Execution& execution) const override;
    std::unique_ptr<Block> makeBlock(const Cutting& cutting, Message& details, Team& team,
                                     const Execution& execution) const override;
    Region regionShowing(const FieldView& /*view*/, const Box& block) const override {
        return regionOf(block);
    }

    Edit paint(Shape shape, const Brush& brush, const FieldView& view) const override;
    Identity identify(const Simulation& simulation, const Question& question) const override;
    Demand demandOn(const Execution& resolved) const override;

    std::vector<std::string> symmetries() const override;
    std::string soupText(const Soups& soups, Index index) const override;
    std::unique_ptr<ObjectCounter> makeCounter(const Execution& execution) const override;

    std::vector<Index> sidesToSweep() const override { return {256, 1024, 4096, 16384}; }
    Scenario resized(const std::vector<Index>& sides) const override;
    /// The middle of the grid.
    Scenario reduced(const Scenario& whole, const Execution& fast) const override;
    std::optional<bool> agreesOnLightCones(const Scenario& whole,
                                           const Execution& execution) const override;

private:
    std::unique_ptr<Simulation> makeOnDevice(const Execution& execution) const override;
    std::shared_ptr<const Model> copy() const override { return on(grid_); }

    std::shared_ptr<const Rule> rule_;
    Grid grid_;
    std::shared_ptr<KernelChoice> kernels_;
};

Scenario soupScenario(const std::shared_ptr<const Automaton>& model, const Soup& soup);

} // namespace tessera
