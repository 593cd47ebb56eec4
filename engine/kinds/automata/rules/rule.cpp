#include "kinds/automata/rules/rule.h"
#include <algorithm>

namespace tessera {

Index Rule::radius() const {
    const auto* range = std::get_if<RangeRule>(&dynamics);
    return range != nullptr ? range->radius : 1;
}

bool Rule::isLife() const {
    const auto* twoState = std::get_if<TwoStateRule>(&dynamics);
    return twoState != nullptr && *twoState == TwoStateRule::life();
}

bool Rule::isSameInMirror(bool alongX) const {
    const auto isSame = [alongX](const BlockTable& table) {
        for (unsigned block = 0; block < table.size(); ++block) {
            const auto mirrored = [&](int dx, int dy) {
                return (block >> (alongX ? 3 * dy - dx + 4 : dx - 3 * dy + 4)) & 1U;
            };
            if (table[block] != table[blockOf(mirrored, [](unsigned cell) { return cell != 0; })]) {
                return false;
            }
        }
        return true;
    };
    return std::visit(
        [&](const auto& family) {
            if constexpr (requires { family.table; }) {
                return isSame(family.table);
            } else if constexpr (std::is_same_v<decltype(family), const TwoStateRule&>) {
                return std::ranges::all_of(family.phases, isSame);
            } else {
                return false;
            }
        },
        dynamics);
}

bool Rule::keepsEmptySpaceEmpty() const {
    const auto* tree = std::get_if<TreeRule>(&dynamics);
    return tree == nullptr || tree->next([](Index, Index) { return State{0}; }) == 0;
}

} // namespace tessera
