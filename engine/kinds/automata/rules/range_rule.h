#pragma once

#include "kinds/automata/rules/family.h"
#include "kinds/automata/rules/range_counts.h"

#include <string_view>
#include <vector>

namespace tessera {

/// Larger than Life and HROT: a weighted count of the cells in state 1, over a wide neighbourhood.
/// Further states decay as in Generations. It has no Reading: its kernels are in automata/range.
struct RangeRule {
    static constexpr int kRadiusLimit = 500;

    struct Phase {
        /// Never at a count of 0.
        CountSet birth;
        CountSet survival;

        bool operator==(const Phase&) const = default;
    };

    int radius = 1;
    int states = 2;
    /// The square round the cell, row after row. Whatever a rule's name says of the centre, its
    /// weight here is part of the count.
    std::vector<int> weights;
    /// One or, as B0 is emulated, those for even and odd generations.
    std::vector<Phase> phases;

    /// Reads Larger than Life or HROT notation, both of which start with a radius and a comma.
    static std::optional<Rule> parse(std::string_view text);

    bool operator==(const RangeRule&) const = default;

    /// Zero outside the square.
    int weightAt(int dx, int dy) const {
        const bool inside = dx >= -radius && dx <= radius && dy >= -radius && dy <= radius;
        return inside ? weights[(dy + radius) * (2 * radius + 1) + dx + radius] : 0;
    }
    const Phase& phaseAt(Index generation) const {
        return generation % 2 == 0 ? phases.front() : phases.back();
    }

    template <class Around> State next(const Around& around) const {
        const State own = around(0, 0);
        const State decayed = own == 0 ? 0 : static_cast<State>((own + 1) % states);
        if (own > 1) {
            return decayed;
        }
        int count = 0;
        const int* weight = weights.data();
        for (int dy = -radius; dy <= radius; ++dy) {
            for (int dx = -radius; dx <= radius; ++dx, ++weight) {
                count += around(dx, dy) == 1 ? *weight : 0;
            }
        }
        const Phase& phase = phaseAt(around.generation);
        return (own == 0 ? phase.birth : phase.survival).contains(count) ? 1 : decayed;
    }
};

struct RangeNeighbourhood {
    /// As in RangeRule.
    std::vector<int> weights;
    /// The highest count that a rule may name, unless it has M1.
    int highestCount = 0;
    /// Whether the weights include 1 for the centre that only a rule with M1 counts.
    bool addsCentre = true;
};

/// From what follows a rule's N, in upper case. Throws InputError.
RangeNeighbourhood parseRangeNeighbourhood(std::string_view text, int radius);

} // namespace tessera
