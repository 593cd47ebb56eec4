#pragma once

#include "kinds/automata/rules/files/sequence_pool.h"
#include "kinds/automata/rules/tree_rule.h"

#include <array>
#include <functional>

namespace tessera {

/// Puts a TreeRule together from the leaves up, sharing equal nodes.
class TreeBuilder {
public:
    TreeBuilder(int states, std::vector<Point> order);

    /// The number of the node that asks about cell `depth` of the order. There is a child for each
    /// state: a node of the next depth or, at the last, a new state.
    std::uint32_t node(std::size_t depth, SequencePool::Sequence children) {
        return depths_[depth].numberOf(children);
    }
    Index bytes() const;
    /// Keeps only the nodes that this one, of depth 0, leads to.
    TreeRule finish(std::uint32_t root) const;

private:
    int states_;
    std::vector<Point> order_;
    std::vector<SequencePool> depths_;
};

/// The states of a 3x3 block, as a rule's `next` reads them.
struct BlockStates {
    std::array<State, 9> cells{};

    State& operator()(Index dx, Index dy) { return cells[3 * dy + dx + 4]; }
    State operator()(Index dx, Index dy) const { return cells[3 * dy + dx + 4]; }
};

/// Asks `next` about every combination of states in the cells of `order`. The others stay 0.
TreeRule tabulateTree(int states, const std::vector<Point>& order,
                      const std::function<State(const BlockStates&)>& next);

} // namespace tessera
