#include "kinds/automata/rules/rule.h"

namespace tessera {

Index Rule::radius() const {
    const auto* range = std::get_if<RangeRule>(&dynamics);
    return range != nullptr ? range->radius : 1;
}

bool Rule::isLife() const {
    const auto* twoState = std::get_if<TwoStateRule>(&dynamics);
    return twoState != nullptr && *twoState == TwoStateRule::life();
}

bool Rule::keepsEmptySpaceEmpty() const {
    const auto* tree = std::get_if<TreeRule>(&dynamics);
    return tree == nullptr || tree->next([](Index, Index) { return State{0}; }) == 0;
}

} // namespace tessera
