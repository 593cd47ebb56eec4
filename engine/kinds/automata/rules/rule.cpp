#include "kinds/automata/rules/rule.h"

#include <algorithm>

namespace tessera {
namespace {

/// The table for blocks whose cell at dx, dy has moved to `placeOf(dx, dy)`.
template <class PlaceOf> BlockTable rearranged(const BlockTable& table, const PlaceOf& placeOf) {
    BlockTable result;
    for (unsigned block = 0; block < table.size(); ++block) {
        const auto moved = [&](int dx, int dy) {
            const Point place = placeOf(dx, dy);
            return block >> (3 * place.y + place.x + 4) & 1U;
        };
        result[block] = table[blockOf(moved, [](unsigned cell) { return cell != 0; })];
    }
    return result;
}

void transposeFamily(BlockTable& table) {
    table = rearranged(table, [](int dx, int dy) { return Point{dy, dx}; });
}

void transposeFamily(TwoStateRule& rule) {
    for (BlockTable& table : rule.phases) {
        transposeFamily(table);
    }
}

void transposeFamily(TreeRule& rule) {
    for (Point& cell : rule.order) {
        std::swap(cell.x, cell.y);
    }
}

void transposeFamily(RangeRule& rule) {
    const int side = 2 * rule.radius + 1;
    for (int row = 0; row < side; ++row) {
        for (int column = 0; column < row; ++column) {
            std::swap(rule.weights[row * side + column], rule.weights[column * side + row]);
        }
    }
}

template <class Family> void transposeFamily(Family& rule) {
    transposeFamily(rule.table);
}

} // namespace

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
        return table == rearranged(table, [alongX](int dx, int dy) {
                   return alongX ? Point{-dx, dy} : Point{dx, -dy};
               });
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

Rule Rule::transposed() const {
    Rule rule = *this;
    std::visit([](auto& family) { transposeFamily(family); }, rule.dynamics);
    return rule;
}

bool Rule::keepsEmptySpaceEmpty() const {
    const auto* tree = std::get_if<TreeRule>(&dynamics);
    return tree == nullptr || tree->next([](Index, Index) { return State{0}; }) == 0;
}

} // namespace tessera
