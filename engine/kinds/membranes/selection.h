#pragma once

#include "kinds/membranes/system.h"

namespace tessera::membrane {

/// What an active membrane does in a step.
struct Choice {
    /// Its objects that no rule takes. It may hold zeros.
    Multiset left;
    /// In the order of the rules.
    std::vector<Amount> firings;
    /// The one rule that occupies it, if any.
    const Rule* occupier = nullptr;

    bool is(Rule::Kind kind) const { return occupier != nullptr && occupier->kind == kind; }
    /// Adds to what is left all that stays within the membrane, except a division's products.
    Membrane executed(const System& system, const Membrane& before) const;
};

/// Each of the candidate rules in turn takes all that it can. `outside` is what the parent has to
/// spare, and null for the skin.
Choice choose(const System& system, std::span<const Index> candidates, const Membrane& membrane,
              const Multiset* outside);

/// A step of the few membranes that stay on the host while kernels step the others: the
/// environment, and the skin or a tissue's cell that has its label to itself.
class OuterStep {
public:
    /// The skin chooses at once, as it comes before its children.
    OuterStep(const System& system, const Configuration& outer);

    /// How many times the last of these membranes can still hand over these objects.
    Count spares(const Multiset& objects) const;
    /// Records firings of a rule elsewhere, and moves what they move to or from here.
    void apply(Index rule, Count times);
    /// From a membrane that dissolves.
    void receive(Index object, Count count) { made_.back().push_back({object, count}); }

    /// The next configuration of these membranes, and all the step's firings.
    std::pair<Configuration, Firings> finish() &&;

private:
    void trade(Index membrane, const Multiset& out, const Multiset& in, Count times);

    const System& system_;
    const Configuration& before_;
    /// One for each membrane.
    std::vector<Choice> choices_;
    std::vector<std::vector<Amount>> made_;
    std::vector<Amount> firings_;
};

} // namespace tessera::membrane
