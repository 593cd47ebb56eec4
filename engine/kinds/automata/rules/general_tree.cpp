#include "kinds/automata/rules/general_tree.h"

#include "kinds/automata/rules/files/tree_builder.h"

#include <map>

namespace tessera {
namespace {

struct BlockInTime : BlockStates {
    Index generation = 0;
};

/// Returns the root. A neighbour is asked about only one state of each kind, and the centre comes
/// last.
template <class Family>
std::uint32_t addPhase(const Family& family, const std::vector<unsigned>& kinds, Index generation,
                       TreeRule& tree) {
    BlockInTime block{{}, generation};
    std::map<std::vector<std::uint32_t>, std::uint32_t> known;
    const auto build = [&](const auto& self, std::size_t depth) -> std::uint32_t {
        const bool isCentre = depth + 1 == tree.order.size();
        std::vector<std::uint32_t> children(tree.states);
        for (int state = 0; state < tree.states; ++state) {
            const auto like = std::ranges::find(kinds, kinds[state]) - kinds.begin();
            block(tree.order[depth].x, tree.order[depth].y) = static_cast<State>(state);
            children[state] = isCentre ? family.next(block)
                                       : (like < state ? children[like] : self(self, depth + 1));
        }
        const auto [node, isNew] = known.try_emplace(children, tree.entries.size());
        if (isNew) {
            tree.entries.insert(tree.entries.end(), children.begin(), children.end());
        }
        return node->second;
    };
    return build(build, 0);
}

} // namespace

GeneralTree::GeneralTree(const Rule& rule)
    : tree{rule.stateCount(),
           {{-1, -1}, {0, -1}, {1, -1}, {-1, 0}, {1, 0}, {-1, 1}, {0, 1}, {1, 1}, {0, 0}}} {
    std::visit(
        [this]<class Family>(const Family& family) {
            if constexpr (std::is_same_v<Family, TreeRule>) {
                tree = family;
                oddRoot = tree.root;
            } else if constexpr (std::is_same_v<Family, TwoStateRule>) {
                tree.root = addPhase(family, {0, 1}, 0, tree);
                oddRoot = family.phases.size() > 1 ? addPhase(family, {0, 1}, 1, tree) : tree.root;
            } else if constexpr (requires { family.reading(); }) {
                oddRoot = tree.root = addPhase(family, family.reading().kinds, 0, tree);
            }
        },
        rule.dynamics);
}

} // namespace tessera
