#pragma once

#include "kinds/automata/rules/rule.h"

namespace tessera {

class KernelChoice;

/// A rule on a grid.
class Automaton final : public Model {
public:
    /// Throws InputError if the grid is empty, reaches past kCoordinateLimit or does not suit the
    /// rule.
    Automaton(std::shared_ptr<const Rule> rule, const Grid& grid);

    const std::shared_ptr<const Rule>& rule() const { return rule_; }

    std::string name() const override { return rule_->name; }
    std::string definition() const override { return rule_->definition; }
    const std::vector<StateStyle>& states() const override { return rule_->states; }
    int highestSoupState() const override;
    Index radius() const override { return rule_->radius(); }
    const Grid& grid() const override { return grid_; }
    std::shared_ptr<const Model> on(const Grid& grid) const override;
    std::unique_ptr<GridSimulation> instantiateFixed(const Grid& grid,
                                                     const Execution& execution) const override;

private:
    std::shared_ptr<const Rule> rule_;
    Grid grid_;
    std::shared_ptr<KernelChoice> kernels_;
};

/// Null unless the model is an automaton.
const Rule* ruleOf(const Model& model);

} // namespace tessera
