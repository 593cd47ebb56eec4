#include "kinds/automata/rules/files/tree_builder.h"

namespace tessera {

TreeBuilder::TreeBuilder(int states, std::vector<Point> order)
    : states_(states), order_(std::move(order)), depths_(order_.size()) {}

Index TreeBuilder::bytes() const {
    Index total = 0;
    for (const SequencePool& nodes : depths_) {
        total += nodes.bytes();
    }
    return total;
}

TreeRule TreeBuilder::finish(std::uint32_t root) const {
    TreeRule tree{states_, order_};
    // Depth after depth, so the root is first and no child starts at 0.
    std::vector<std::uint32_t> reached{root};
    for (std::size_t depth = 0; depth < depths_.size(); ++depth) {
        const bool last = depth + 1 == depths_.size();
        const std::size_t firstChild = tree.entries.size() + reached.size() * states_;
        std::vector<std::uint32_t> starts(last ? 0 : depths_[depth + 1].size());
        std::vector<std::uint32_t> children;
        for (const std::uint32_t number : reached) {
            for (const std::uint32_t child : depths_[depth][number]) {
                if (!last && starts[child] == 0) {
                    starts[child] =
                        static_cast<std::uint32_t>(firstChild + children.size() * states_);
                    children.push_back(child);
                }
                tree.entries.push_back(last ? child : starts[child]);
            }
        }
        reached = std::move(children);
    }
    return tree;
}

TreeRule tabulateTree(int states, const std::vector<Point>& order,
                      const std::function<State(const BlockStates&)>& next) {
    TreeBuilder builder(states, order);
    BlockStates block;
    const auto build = [&](const auto& self, std::size_t depth) -> std::uint32_t {
        std::vector<std::uint32_t> children(states);
        for (int state = 0; state < states; ++state) {
            block(order[depth].x, order[depth].y) = static_cast<State>(state);
            children[state] = depth + 1 == order.size() ? next(block) : self(self, depth + 1);
        }
        return builder.node(depth, children);
    };
    return builder.finish(build(build, 0));
}

} // namespace tessera
