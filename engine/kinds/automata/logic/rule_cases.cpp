#include "kinds/automata/logic/rule_cases.h"

#include <cmath>

namespace tessera {
namespace {

constexpr double kMostRuleCases = 1 << 16;

using BlockCells = std::array<State, 9>;

struct AroundBlock {
    const BlockCells& cells;
    Index generation = 0;

    State operator()(Index dx, Index dy) const { return cells[3 * (dy + 1) + dx + 1]; }
};

template <class Family> std::vector<RuleCases> listed(const Family& rule, const Reading& reading) {
    RuleCases list{reading};
    const Index kinds = std::ranges::max(list.kinds) + 1;
    const double count = list.states() * std::pow(kinds, list.neighbours.size());
    if (count > kMostRuleCases) {
        return {};
    }
    list.sameUpsideDown = std::ranges::all_of(list.neighbours, [&](int place) {
        return std::ranges::count(list.neighbours, place % 3 + 6 - place / 3 * 3) == 1;
    });
    for (Index number = 0; number < std::llround(count); ++number) {
        BlockCells cells{};
        cells[RuleCases::kCentre] = static_cast<State>(number % list.states());
        Index digits = number / list.states();
        for (const int place : list.neighbours) {
            cells[place] = static_cast<State>(std::ranges::find(list.kinds, digits % kinds) -
                                              list.kinds.begin());
            digits /= kinds;
        }
        const State next = rule.next(AroundBlock{cells});
        list.cases.push_back({cells, next});
        std::swap_ranges(cells.begin(), cells.begin() + 3, cells.begin() + 6);
        list.sameUpsideDown = list.sameUpsideDown && rule.next(AroundBlock{cells}) == next;
    }
    return {std::move(list)};
}

template <class Family> std::vector<RuleCases> casesOfFamily(const Family& rule) {
    return listed(rule, rule.reading());
}

std::vector<RuleCases> casesOfFamily(const TwoStateRule& rule) {
    std::vector<RuleCases> phases;
    phases.reserve(rule.phases.size());
    for (const BlockTable& table : rule.phases) {
        phases.push_back(casesOf(table));
    }
    return phases;
}

std::vector<RuleCases> casesOfFamily(const RangeRule& /*rule*/) {
    return {};
}

} // namespace

std::size_t RuleCases::signalCount() const {
    return planesFor(static_cast<int>(std::ranges::max(kinds)) + 1);
}

RuleCases casesOf(const BlockTable& table) {
    return listed(TwoStateRule{{table}}, readingOf(table)).front();
}

std::vector<RuleCases> casesOf(const Rule& rule) {
    return std::visit([](const auto& family) { return casesOfFamily(family); }, rule.dynamics);
}

} // namespace tessera
