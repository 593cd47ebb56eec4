#pragma once

#include "model/model.h"

namespace tessera {

/// A model and a state to start it from, on any backend and as often as needed.
struct Scenario {
    std::shared_ptr<const Model> model;
    BigCount generation;
    /// Puts the state into an empty simulation of the model.
    std::function<void(Simulation&)> fill;
    /// Where `fill` gives an earlier state, this makes the steps from there.
    std::function<void(Simulation&, const Interrupt&)> catchUp;
    /// The bytes that `fill` keeps in memory.
    std::function<Index()> bytes = [] { return Index{0}; };
    /// Lines to keep when the state is saved.
    std::vector<std::string> comments;
    std::vector<std::string> warnings;

    /// Fills an empty simulation and catches up. Throws Cancelled if that is interrupted.
    void applyTo(Simulation& empty, const Interrupt& interrupt = {}) const;
    std::unique_ptr<Simulation> start(const Execution& execution) const;
};

/// The scenario of a model's own starting state, at generation 0.
Scenario startOf(std::shared_ptr<const Model> model);

} // namespace tessera
