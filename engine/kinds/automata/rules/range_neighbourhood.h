#pragma once

#include <string_view>
#include <vector>

namespace tessera {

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
