#pragma once

#include "kinds/automata/rules/files/tree_builder.h"

#include <bitset>
#include <unordered_map>

namespace tessera {

using StateSet = std::bitset<kStateLimit>;

/// Transitions in order of priority, on their way to becoming a tree.
///
/// Each is kept as a chain of *tails*: what it still asks of the cells not yet read. A node of the
/// tree is then the list of tails that survive the cells before it. Equal tails and equal lists are
/// stored once, so the work follows the size of the tree and not the number of neighbourhoods.
class TransitionTable {
public:
    /// `order` starts with the centre. With `anyOrder`, neighbours may match in any order.
    TransitionTable(int states, const std::vector<Point>& order, bool anyOrder);

    std::uint32_t numberOf(const StateSet& set);
    /// Takes the number of a set for each cell. This and `finish` throw InputError, with only the
    /// cause, when the table grows past the limits.
    void add(SequencePool::Sequence sets, State output);
    /// A cell that no transition matches keeps its state.
    TreeRule finish();

private:
    using Tails = std::vector<std::uint32_t>;

    /// If the next cell is in the set, this tail is left.
    struct Step {
        std::uint32_t set = 0;
        std::uint32_t tail = 0;
    };

    struct Tail {
        /// Its steps end where those of the next tail start.
        std::uint32_t firstStep = 0;
        State output = 0;
        bool matchesAll = false;
        /// For `tidy`.
        bool listed = false;
    };

    /// The key is the sets of the cells to come, then the output.
    std::uint32_t tailOf(SequencePool::Sequence key);
    std::vector<Step> stepsFrom(const Tails& tails) const;
    /// The groups of states that none of the steps tells apart.
    std::vector<StateSet> statesAlikeFor(const std::vector<Step>& steps);
    /// Drops tails that cannot decide, and sorts where the order does not matter.
    void tidy(Tails& tails);
    std::uint32_t nodeFor(const Tails& tails, std::size_t depth);
    void spend(Index work);

    int states_;
    std::size_t cells_;
    bool anyOrder_;
    std::vector<StateSet> sets_;
    std::unordered_map<StateSet, std::uint32_t> setNumbers_;
    std::uint32_t everyState_ = 0;

    SequencePool tailKeys_;
    std::vector<Tail> tails_;
    std::vector<Step> steps_;
    Tails transitions_;

    SequencePool lists_;
    /// By list.
    std::vector<std::uint32_t> nodes_;
    TreeBuilder tree_;
    Index work_ = 0;
};

} // namespace tessera
