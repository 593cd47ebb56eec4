#pragma once

#include "kinds/automata/cells/grid_simulation.h"
#include "kinds/automata/formats/pattern.h"

#include <optional>

namespace tessera {

/// A model and a state to start it from, on any backend and as often as needed.
struct Scenario {
    std::shared_ptr<const Model> model;
    Index generation = 0;
    /// Puts the state into an empty simulation of the model.
    std::function<void(Simulation&)> fill;
    /// Where `fill` gives an earlier state, this makes the steps from there.
    std::function<void(Simulation&, const Interrupt&)> catchUp;
    /// What `fill` keeps in memory.
    std::function<Index()> bytes = [] { return Index{0}; };
    /// Lines to keep when the state is saved.
    std::vector<std::string> comments;
    std::vector<std::string> warnings;

    /// Throws Error if catching up is interrupted.
    void applyTo(Simulation& empty, const Interrupt& interrupt = {}) const;
    std::unique_ptr<Simulation> start(const Execution& execution) const;
};

/// What the user asked for, as typed.
struct ModelOptions {
    /// A file, the name of a shipped pattern or model, or an apgcode.
    std::optional<std::string> source;
    std::optional<std::string> rule;
    std::optional<std::string> size;
    std::optional<std::string> edges;
    std::optional<double> density;
    std::optional<std::uint64_t> seed;

    // Only for models.
    std::optional<std::string> preset;
    std::vector<std::pair<std::string, double>> parameters;
    /// Fields, and the files that they start from.
    std::vector<std::pair<std::string, std::string>> starts;
    /// Which system solves a formula.
    std::optional<std::string> design;
    /// Which function of an array program runs.
    std::optional<std::string> call;

    /// Throws InputError if any other option was given.
    void allowOnly(const std::vector<std::string_view>& allowed, std::string_view subject) const;
};

/// Nothing if the source is a pattern, or there is none. Throws InputError.
std::optional<Scenario> loadModelScenario(const ModelOptions& options,
                                          const Progress& progress = {});
/// With no source, a soup of Life on a torus. Throws InputError.
Scenario loadScenario(const ModelOptions& options, const Progress& progress = {});
/// The same, but a file is read again by `fill`, a piece at a time, and so may be as large as
/// `availableBytes` allows.
Scenario scanScenario(const ModelOptions& options, Index availableBytes);
Scenario soupScenario(const std::shared_ptr<const Model>& model, const Soup& soup);
/// For a pattern that has been read already.
Scenario scenarioOf(Pattern pattern, const ModelOptions& options);

} // namespace tessera
